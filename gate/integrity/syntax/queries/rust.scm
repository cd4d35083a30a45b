; Shapes. parse.ts has turned the standard assertions into calls, whose names end in `_`.
[(source_file) (block) (declaration_list)] @is.block
[(identifier) (type_identifier)] @is.name
(field_identifier) @is.member
[(string_literal) (raw_string_literal)] @is.string
[(integer_literal) (float_literal)] @is.number
(call_expression) @is.call
[(field_expression) (scoped_identifier)] @is.access
(arguments) @is.arguments
(parameters) @is.parameters
(closure_expression body: (_) @body) @is.lambda
(match_arm value: (_) @body)
(array_expression) @is.list
((macro_invocation macro: (_) @_name (token_tree) @is.format) (#eq? @_name "format"))
[(tuple_expression) (tuple_pattern)] @is.tuple
(field_initializer ":" @ignore) @is.pair
(shorthand_field_initializer (_) @is.shorthand) @unwrap
(return_expression "return" @ignore) @is.return @leave
[(expression_statement) (parenthesized_expression)] @unwrap
[(mutable_specifier) (visibility_modifier) (empty_statement)] @ignore
; Bounds are all that a function without a body checks.
(function_item [(type_parameters) (where_clause)] @ignore body: (block (_)))
(let_declaration ":" @ignore type: (_) @ignore)
(reference_type (lifetime) @ignore)
(scoped_identifier !path "::" @ignore) @unwrap
(parameter type: (reference_type "&" @ignore) @unwrap)
(for_expression pattern: (_) @pattern @binds value: (_) @rows) @loop
[(while_expression) (loop_expression)] @loop
[(if_expression) (match_expression)] @branch
((if_expression) @dead (#match? @dead "^if false\\b"))
(expression_statement (block) @wrapper)
[(break_expression) (continue_expression)] @leave

; Names
(let_declaration pattern: (_) @binds value: (_)? @value) @declaration
[(const_item name: (_) @binds value: (_) @value) (static_item name: (_) @binds value: (_) @value)] @declaration
[(assignment_expression left: (_) @writes) (compound_assignment_expr left: (_) @writes)]
(parameter pattern: (_) @binds)
(enum_variant name: (_) @binds) @declaration
(function_item name: (_) @binds @title) @function
[(macro_definition name: (_) @binds) (struct_item name: (_) @binds) (enum_item name: (_) @binds) (trait_item name: (_) @binds) (type_item name: (_) @binds) (impl_item)] @function
[(use_declaration) (extern_crate_declaration)] @import
(use_declaration argument: [(identifier) (scoped_identifier) (use_as_clause) (use_wildcard)] @imported)
(use_list [(identifier) (scoped_identifier) (use_as_clause) (use_wildcard)] @imported)
(mod_item !body) @is.module @noise

; Tests, modules and their attributes
(mod_item name: (_) @title body: (_)) @suite
(attribute_item) @mark
((attribute_item) @collects (#match? @collects "^#\\[(\\w+::)*(test|rstest|test_case|quickcheck|wasm_bindgen_test)\\b"))
((attribute_item) @computed (#match? @computed "^#\\[(\\w+::)*(rstest|test_case)\\b"))
((attribute_item) @harmless (#match? @harmless "^#\\[(cfg\\(test\\)\\]|(\\w+::)*(test\\b|serial|derive))"))
([(attribute_item) (inner_attribute_item)] @ignore (#match? @ignore "^#!?\\[(cfg_attr\\([^]*, ?(?=\\w+(\\([^()]*\\))?\\)\\]$)(?<!\\b(ignore|should_panic)\\b[^]*))?(allow|expect|warn|deny|forbid|doc|inline|must_use|track_caller|rustfmt::skip)\\b"))
((attribute_item) @rows (#match? @rows "^#\\[(test_case|case)\\b"))
((attribute_item) @sealed (#match? @sealed "^#\\[should_panic"))
([(attribute_item) (inner_attribute_item)] @inline (#match? @inline "^#!?\\[cfg\\((all\\((.*, ?)?)?test\\b"))
([(attribute_item) (inner_attribute_item)] @skip (#match? @skip "^#!?\\[(ignore\\b|cfg\\((false|not\\(test\\)|(all\\(test, ?)?any\\(\\)))"))
([(attribute_item) (inner_attribute_item)] @skip.maybe (#match? @skip.maybe "^#!?\\[(cfg\\((?!test\\))|cfg_attr\\([^]*\\bignore\\b)"))
((attribute_item) @hook (#match? @hook "^#\\[(ctor::)?ctor\\]"))

; Calls and macros
((call_expression function: (_) @_callee) @assertion (#match? @_callee "^(\\w+::)*assert\\w*$|\\.(unwrap|unwrap_err|expect|expect_err|assert\\w*)$"))
((call_expression function: (field_expression field: (_) @_method) arguments: (arguments (string_literal) @ignore)) (#any-of? @_method "expect" "expect_err"))
((macro_invocation macro: (_) @_name) @assertion (#match? @_name "assert"))
((macro_invocation macro: (_) @_name (token_tree) @ignore) @assertion @failure (#any-of? @_name "panic" "unreachable"))
((macro_invocation macro: (_) @_name) @noise (#any-of? @_name "print" "println" "eprint" "eprintln" "dbg"))
((macro_invocation macro: (_) @_name) @skip.maybe (#match? @_name "^skip"))
((call_expression function: (field_expression value: (_) @writes field: (_) @_method)) (#any-of? @_method "push" "pop" "clear" "truncate" "sort" "retain"))

; What reaches other tests
((call_expression) @exit (#match? @exit "^(std::)?(process::)?exit\\(0\\)$"))
([(macro_definition name: (_) @_name) (use_as_clause alias: (_) @_name)] @tamper (#match? @_name "^(r#)?((debug_)?assert(_eq|_ne)?|panic|unreachable|matches)$"))
