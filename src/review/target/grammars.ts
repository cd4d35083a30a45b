export interface Grammar {
  /** As in the name of its `tree-sitter-*.wasm` file. */
  name: string;
  extensions: string[];
  /** Types of node that define something. */
  definitions: string[];
}

const words = (text: string): string[] => text.split(/\s+/);

const SCRIPT = words(`function_declaration generator_function_declaration class_declaration method_definition
  variable_declarator field_definition public_field_definition pair assignment_expression abstract_class_declaration
  interface_declaration type_alias_declaration enum_declaration internal_module`);
const CLASSES = words(`class_declaration interface_declaration enum_declaration record_declaration struct_declaration
  trait_declaration annotation_type_declaration method_declaration constructor_declaration property_declaration
  function_definition`);

export const GRAMMARS: Grammar[] = [
  { name: 'javascript', extensions: words('.js .jsx .mjs .cjs'), definitions: SCRIPT },
  { name: 'typescript', extensions: words('.ts .mts .cts'), definitions: SCRIPT },
  { name: 'tsx', extensions: ['.tsx'], definitions: SCRIPT },
  { name: 'python', extensions: words('.py .pyi'), definitions: words('function_definition class_definition') },
  { name: 'go', extensions: ['.go'], definitions: words('function_declaration method_declaration type_spec') },
  {
    name: 'rust',
    extensions: ['.rs'],
    definitions: words(`function_item struct_item enum_item union_item trait_item impl_item mod_item type_item
      const_item static_item macro_definition`),
  },
  { name: 'java', extensions: ['.java'], definitions: CLASSES },
  { name: 'c-sharp', extensions: ['.cs'], definitions: CLASSES },
  { name: 'php', extensions: ['.php'], definitions: CLASSES },
  { name: 'ruby', extensions: ['.rb'], definitions: words('method singleton_method class module') },
  {
    name: 'cpp',
    extensions: words('.c .h .cc .cpp .cxx .hpp'),
    definitions: words('function_definition class_specifier struct_specifier'),
  },
  { name: 'bash', extensions: words('.sh .bash'), definitions: ['function_definition'] },
];

/** These bind a name to any value. They count at the top of a file, or where the value is a function or a class. */
export const BINDINGS = words(
  'variable_declarator field_definition public_field_definition pair assignment_expression',
);
export const CALLABLES = words('arrow_function function_expression generator_function class');
/** A definition's text starts at these, when they enclose it. */
export const WRAPPERS = words('export_statement decorated_definition template_declaration');
