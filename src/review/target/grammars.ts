import type { Grammar } from '../../../base/syntax.ts';

const words = (text: string): string[] => text.split(/\s+/);

const SCRIPT = words(`function_declaration generator_function_declaration class_declaration method_definition
  variable_declarator field_definition public_field_definition pair assignment_expression abstract_class_declaration
  interface_declaration type_alias_declaration enum_declaration internal_module`);
const CLASSES = words(`class_declaration interface_declaration enum_declaration record_declaration struct_declaration
  trait_declaration annotation_type_declaration method_declaration constructor_declaration property_declaration
  function_definition`);

/** The types of node that define something. */
export const DEFINITIONS: Record<Grammar, string[]> = {
  javascript: SCRIPT,
  typescript: SCRIPT,
  tsx: SCRIPT,
  python: words('function_definition class_definition'),
  go: words('function_declaration method_declaration type_spec'),
  rust: words(`function_item struct_item enum_item union_item trait_item impl_item mod_item type_item const_item
    static_item macro_definition`),
  java: CLASSES,
  'c-sharp': CLASSES,
  php: CLASSES,
  ruby: words('method singleton_method class module'),
  cpp: words('function_definition class_specifier struct_specifier'),
  bash: ['function_definition'],
};

/** These bind a name to any value. They count at the top of a file, or where the value is a function or a class. */
export const BINDINGS = words(
  'variable_declarator field_definition public_field_definition pair assignment_expression',
);
export const CALLABLES = words('arrow_function function_expression generator_function class');
/** A definition's text starts at these, when they enclose it. */
export const WRAPPERS = words('export_statement decorated_definition template_declaration');
