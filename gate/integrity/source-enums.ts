/** An enum at the top of a file, up to the next line that begins something else. */
const ENUM =
  /^(?:class (\w+)\([\w., ]*(?:Enum|Flag)\):|(?:(?:export|const|pub(?:\(\w+\))?|public) +)*enum +(\w+)).*(?:\n(?:[ \t{}].*)?(?=\n|$))*/gm;
const STRING_OR_COMMENT = /("(?:\\.|[^"\\\n]){0,200}"|'(?:\\.|[^'\\\n]){0,200}')|(?:#|\/\/).*|\/\*[\s\S]*?(?:\*\/|$)/g;

export function enumsIn(text: string): Map<string, string> {
  return new Map([...text.matchAll(ENUM)].map(([whole, python, other = '']) => [python ?? other, whole]));
}

/** How many members a loop over this enum meets. */
export function sizeOfEnum(declaration: string): number {
  return declaration.startsWith('class ') ? distinctValuesIn(declaration) : listedIn(declaration);
}

/** In Python a member with another's value is an alias, which loops pass over. */
function distinctValuesIn(declaration: string): number {
  const code = declaration.replace(STRING_OR_COMMENT, '$1');
  const indent = /\n([ \t]+)\S/.exec(code)?.[1];
  const members = [...code.matchAll(/^([ \t]+)([A-Za-z]\w*)(?: *:[^=\n]+)? *= *(.*\S)/gm)].filter(
    ([, own]) => own === indent,
  );
  const names = new Set(members.map(([, , name]) => name));
  const values = members.flatMap(([, , name, value = '']) => {
    if (names.has(value)) return [];
    return /^(?:(["']).*\1|-?\w+)$/.test(value) ? value.replaceAll("'", '"') : `the value of ${name}`;
  });
  return new Set(values).size;
}

function listedIn(declaration: string): number {
  let [depth, members] = [0, ''];
  for (const character of declaration.replace(STRING_OR_COMMENT, '').replace(/^[^{]*\{/, '')) {
    if ('({'.includes(character)) depth++;
    else if (depth > 0 && ')}'.includes(character)) depth--;
    else if (depth === 0 && ';}'.includes(character)) break;
    else if (depth === 0) members += character;
  }
  return members.split(',').filter((member) => member.trim() !== '').length;
}
