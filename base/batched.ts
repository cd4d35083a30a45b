import { setImmediate as nextTurn } from 'node:timers/promises';
import pLimit from 'p-limit';

/** Enough to share each git process widely, and few enough to hold in memory. */
const AT_ONCE = 500;

/** Works on many things at once, so that their `batched` questions are answered together. The results are in order. */
export function together<Item, Result>(items: Item[], work: (item: Item) => Promise<Result>): Promise<Result[]> {
  return pLimit(AT_ONCE).map(items, work);
}

/** Turns a function of many questions into a function of one, which waits for the others of this turn. */
export function batched<Question, Answer>(
  answerAll: (questions: Question[]) => Promise<Answer[]>,
): (question: Question) => Promise<Answer> {
  let batch: { questions: Question[]; answers: Promise<Answer[]> } | undefined;
  return async (question) => {
    if (!batch) {
      const questions: Question[] = [];
      const answers = nextTurn().then(() => {
        batch = undefined;
        return answerAll(questions);
      });
      batch = { questions, answers };
    }
    const at = batch.questions.push(question) - 1;
    const answer = (await batch.answers)[at];
    if (answer === undefined) throw new Error('There are fewer answers than questions.');
    return answer;
  };
}
