; Read after javascript.scm. Types do not run, except as the arguments of a type test.
[(type_annotation) (type_parameters) (type_alias_declaration) (interface_declaration) (accessibility_modifier)] @ignore
((export_statement) @ignore (#match? @ignore "^export (type|interface) "))
((import_statement) @ignore (#match? @ignore "^import type "))
((call_expression function: (_) @_callee type_arguments: (_) @ignore) (#not-match? @_callee "expect|assert"))
(new_expression type_arguments: (_) @ignore)
[(required_parameter) (optional_parameter) (non_null_expression) (as_expression) (satisfies_expression)] @unwrap
(as_expression "as" @ignore (_)? @ignore .)
(satisfies_expression "satisfies" @ignore (_) @ignore .)
(non_null_expression "!" @ignore)
(optional_parameter "?" @ignore)
(type_identifier) @is.name
(object_type) @is.block
(enum_declaration name: (_) @binds) @function
(enum_body [(property_identifier) @binds (enum_assignment name: (_) @binds)] @declaration)
