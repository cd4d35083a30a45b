; C is read with this grammar too. Catch2's macros do not parse, so such files are compared by line.
[(translation_unit) (compound_statement) (declaration_list)] @is.block
[(identifier) (type_identifier)] @is.name
(field_identifier) @is.member
[(string_literal) (raw_string_literal)] @is.string
(call_expression) @is.call
(field_expression) @is.access
(argument_list) @is.arguments
(lambda_expression) @is.lambda
(initializer_list) @is.list
[(expression_statement) (parenthesized_expression)] @unwrap
[(for_statement) (while_statement) (for_range_loop right: (_) @rows)] @loop
[(if_statement) (preproc_if) (preproc_ifdef)] @branch
(try_statement body: (_) @sealed)
[(return_statement) (break_statement) (continue_statement) (goto_statement)] @leave
((return_statement) @failure (#match? @failure "^return (-?[1-9]|EXIT_FAILURE)"))

(declaration declarator: [(init_declarator declarator: (_) @binds value: (_) @value) (identifier) @binds]) @declaration
(assignment_expression left: (_) @writes)
(enumerator name: (_) @binds) @declaration
(function_definition declarator: (_ declarator: (_) @binds)) @function
[(preproc_def name: (_) @binds) (preproc_function_def name: (_) @binds) (struct_specifier name: (_) @binds body: (_)) (class_specifier name: (_) @binds)] @function
[(preproc_include) (using_declaration)] @noise

(namespace_definition) @suite
((function_definition declarator: (function_declarator declarator: (_) @_name parameters: (_ (_) @title .))) @test @computed (#match? @_name "^\\w*TEST(_[FP])?$"))
((function_definition) @dormant (#match? @dormant "^[^{]*DISABLED_"))

((call_expression function: (_) @_callee) @assertion (#match? @_callee "assert|ASSERT|EXPECT|REQUIRE|CHECK|^(RUN_TEST|test_\\w+)$"))
((call_expression function: (_) @_callee) @skip (#match? @_callee "^(GTEST_SKIP|SKIP|TEST_IGNORE\\w*|TEST_PASS|skip)$"))
((call_expression) @exit (#match? @exit "^(std::)?_?exit\\((0|EXIT_SUCCESS)\\)$"))
