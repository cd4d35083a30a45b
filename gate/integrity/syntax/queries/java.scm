; Shapes
[(program) (block) (class_body) (constructor_body)] @is.block
[(identifier) (type_identifier)] @is.name
(method_invocation object: (_) name: (_) @is.member)
(field_access field: (_) @is.member) @is.access
(string_literal) @is.string
[(decimal_integer_literal) (decimal_floating_point_literal)] @is.number
(method_invocation) @is.call
(argument_list) @is.arguments
(formal_parameters) @is.parameters
(lambda_expression body: (_) @body) @is.lambda
[(array_initializer) (element_value_array_initializer)] @is.list
(return_statement "return" @ignore) @is.return @leave
[(expression_statement) (parenthesized_expression) (modifiers) (local_variable_declaration)] @unwrap
["public" "protected" "final" (throws) (package_declaration) (type_arguments)] @ignore
(local_variable_declaration type: (_) @ignore)
(if_statement consequence: (_) @body)
(enhanced_for_statement type: (_) @ignore name: (_) @pattern @binds value: (_) @rows body: (_) @body) @loop
[(for_statement) (while_statement)] @loop
[(if_statement) (switch_expression) (catch_clause)] @branch
((if_statement) @dead (#match? @dead "^if ?\\(false\\)"))
(try_statement body: (_) @sealed (catch_clause))
(try_statement body: (_) . (finally_clause)) @wrapper
(finally_clause) @cleanup
[(break_statement) (continue_statement)] @leave

; Names
(variable_declarator name: (_) @binds value: (_)? @value) @declaration
[(field_declaration) (enum_constant name: (_) @binds)] @declaration
(assignment_expression left: (identifier) @binds operator: "=" right: (_) @value) @declaration
(assignment_expression left: [(field_access) (array_access)] @writes)
((assignment_expression left: (_) @writes operator: _ @_operator) (#not-eq? @_operator "="))
(update_expression (_) @writes)
(formal_parameter name: (_) @binds)
(method_declaration name: (_) @binds @title) @function
[(class_declaration name: (_) @binds @title) (enum_declaration name: (_) @binds) (interface_declaration name: (_) @binds) (record_declaration name: (_) @binds)] @function
(import_declaration) @import @imported

; Tests, classes and their annotations
(program (class_declaration) @suite)
((class_declaration) @suite (#match? @suite "@(\\w+\\.)*\\w*Test\\b"))
((class_body (class_declaration) @dormant) (#not-match? @dormant "^[^{]*(@Nested|\\bstatic )"))
((class_declaration) @computed (#match? @computed "^[^{]*\\b(abstract |Parameterized|DisplayNameGeneration)"))
((program (class_declaration superclass: (_) @_base body: (_ (method_declaration name: (_) @_name) @test))) (#match? @_base "TestCase$") (#match? @_name "^test"))
; JUnit 3, through a base class of the project's own.
((program (class_declaration superclass: (_) @_base body: (_ (method_declaration) @test) @_body))
  (#match? @_base "Test") (#match? @test "^public void test\\w*\\(\\)") (#not-match? @_body "@(\\w+\\.)*\\w*Test"))
; TestNG's mark on a class stands for one on each public method.
((class_declaration (modifiers [(marker_annotation) (annotation)] @_mark) body: (_ (method_declaration) @test))
  (#match? @_mark "^@Test\\b") (#match? @test "^public void \\w+\\(\\)"))
[(annotation) (marker_annotation) (superclass) "private" "static" "abstract"] @mark
([(annotation name: (_) @_name) (marker_annotation name: (_) @_name)] @collects (#match? @_name "(^|\\.)(Test|ParameterizedTest|RepeatedTest|TestFactory|TestTemplate|Property)$"))
([(annotation name: (_) @_name) (marker_annotation name: (_) @_name)] @computed (#match? @_name "(ParameterizedTest|RepeatedTest|TestFactory|TestTemplate|DisplayName)$"))
([(annotation) (marker_annotation)] @harmless
  (#match? @harmless "^@(\\w+\\.)*(Test(\\(timeout[^,]*\\))?$|(ParameterizedTest|Nested|DisplayName|Timeout|Order|TestInstance|TestMethodOrder)\\b)"))
([(annotation name: (_) @_name) (marker_annotation name: (_) @_name)] @ignore (#any-of? @_name "SuppressWarnings" "Override" "Deprecated" "Nullable" "SafeVarargs"))
((annotation name: (_) @_name) @rows (#match? @_name "Source$"))
((annotation) @sealed (#match? @sealed "^@Test\\(.*expected"))
([(annotation) (marker_annotation)] @skip (#match? @skip "^@(\\w+\\.)*(Disabled|Ignore)\\b|enabled ?= ?false"))
([(annotation name: (_) @_name) (marker_annotation name: (_) @_name)] @skip.maybe (#match? @_name "(Disabled|Enabled)\\w"))
([(annotation name: (_) @_name) (marker_annotation name: (_) @_name)] @hook (#match? @_name "^(Before|After)"))
((marker_annotation name: (_) @_name) @cleanup (#match? @_name "^After"))
[(static_initializer) (constructor_declaration)] @hook
((method_invocation object: (_) @_type name: (_) @_name arguments: (_) @rows) (#eq? @_type "Stream") (#eq? @_name "of"))

; Calls, by their name
((method_invocation name: (_) @_name) @assertion (#match? @_name "^(assert|verify|expectThrows|andExpect|fail$)"))
((expression_statement (method_invocation) @assertion) (#match? @assertion "^(\\w+\\.)?assert\\w+\\("))
((method_invocation) @assertion (#match? @assertion "^\\w+\\.add\\((Arguments\\.of|arguments)\\("))
(assert_statement) @assertion
(throw_statement) @assertion @failure
((method_invocation name: (_) @_name arguments: (_) @ignore) @failure (#eq? @_name "fail"))
((method_invocation name: (_) @_name arguments: (_) @ignore) (#any-of? @_name "assertWithMessage" "as" "describedAs"))
((method_invocation) @sealed (#match? @sealed "^(\\w+\\.)?(assert|expect)\\w*(Throw|Exception)"))
((method_invocation name: (_) @_name) @skip.maybe (#match? @_name "^assum(e|ing)[A-Z]"))
([(method_invocation) (throw_statement)] @skip (#match? @skip "^(\\w+\\.)?(abort\\(|assumeTrue\\(false|assumeFalse\\(true)|^throw new \\w*(Skip|TestAborted|AssumptionViolated)"))
((method_invocation) @noise (#match? @noise "^System\\.(out|err)\\.print"))
((method_invocation name: (_) @_name) @mock (#match? @_name "^(when|doReturn|mockStatic|mockConstruction|spy)$"))

; What reaches other tests
((method_invocation) @exit (#match? @exit "^(System\\.exit|Runtime\\.getRuntime\\(\\)\\.(halt|exit))\\(0\\)$"))
