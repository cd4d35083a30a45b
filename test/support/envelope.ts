/** A valid envelope that declares no change. */
export const NO_CHANGES = JSON.stringify({
  status: 'completed',
  summary: 's',
  files_changed: [],
  risks: [],
  open_questions: [],
  confidence: 1,
  requires_human: false,
});
