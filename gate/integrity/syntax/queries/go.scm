; Shapes
[(source_file) (block)] @is.block
[(identifier) (type_identifier) (package_identifier)] @is.name
(field_identifier) @is.member
[(interpreted_string_literal) (raw_string_literal)] @is.string
[(int_literal) (float_literal)] @is.number
(call_expression) @is.call
[(selector_expression) (qualified_type)] @is.access
(qualified_type name: (_) @is.member)
(argument_list) @is.arguments
(parameter_list) @is.parameters
(func_literal) @is.lambda
(literal_value) @is.list
; gofmt -s leaves out the type that a slice or a map already gives its elements.
((composite_literal type: [(slice_type element: (_) @_given) (map_type value: (_) @_given)]
  body: (literal_value [(literal_element (composite_literal type: (_) @_own @ignore) @unwrap)
    (keyed_element (_) (literal_element (composite_literal type: (_) @_own @ignore) @unwrap))]))
  (#eq? @_given @_own))
(keyed_element ":" @ignore) @is.pair
(keyed_element . (literal_element (identifier) @is.member))
(field_declaration_list) @is.fields
(return_statement "return" @ignore) @is.return @leave
[(statement_list) (expression_statement) (parenthesized_expression) (literal_element) (expression_list)] @unwrap
[(var_declaration) (var_spec_list) (const_declaration) (type_declaration) (import_declaration) (import_spec_list)] @unwrap
["var" "const" "type" "import" ":=" "=" (package_clause)] @ignore
[(expression_case (statement_list) @body) (default_case (statement_list) @body) (communication_case (statement_list) @body)]
([(interface_type) (type_identifier)] @ignore (#any-of? @ignore "interface{}" "any"))
((selector_expression operand: (identifier) @ignore) (#any-of? @ignore "ioutil" "io" "os"))
(field_declaration name: (_) @binds) @declaration
[(func_literal result: (_) @ignore) (field_declaration type: (function_type) @ignore)]
(if_statement initializer: (_) ";" @ignore)
(for_statement) @loop
(range_clause left: (expression_list (_) @pattern .))
(range_clause left: (expression_list (_) @binds))
(range_clause right: (_) @rows)
[(if_statement) (expression_switch_statement) (select_statement)] @branch
((if_statement) @dead (#match? @dead "^if false\\b"))
(statement_list (block) @wrapper)
(defer_statement) @cleanup
[(break_statement) (continue_statement) (goto_statement)] @leave

; Names
(short_var_declaration left: (expression_list (_) @binds) right: (_) @value) @declaration @is.declaration
[(var_spec name: (_) @binds value: (_)? @value) (const_spec name: (_) @binds value: (_)? @value)] @declaration @is.declaration
((assignment_statement left: (expression_list (_) @binds) @_names operator: "=" right: (_) @value) @declaration @is.declaration (#match? @_names "^[\\w, ]+$"))
((assignment_statement left: (expression_list (_) @writes)) @_all (#not-match? @_all "^[\\w, ]+="))
[(inc_statement (_) @writes) (dec_statement (_) @writes)]
(parameter_declaration name: (_) @binds)
[(function_declaration name: (_) @binds @title) (method_declaration name: (_) @binds @title) (type_spec name: (_) @binds)] @function
(import_spec name: (_)? @alias path: (_) @origin) @import @imported

; Tests
([(function_declaration name: (_) @_name) (method_declaration name: (_) @_name)] @test
  (#match? @_name "^(Test(?!Main$)|Fuzz|Example)($|[^a-z])"))
((function_declaration) @dormant (#match? @dormant "^func Example") (#not-match? @dormant "// ?(Unordered o|O)utput:"))
(method_declaration) @computed
((function_declaration parameters: (_) @_given) @ignore (#match? @_given "^\\(\\w+ \\*testing\\.B\\b"))
((call_expression function: (_) @_callee arguments: (argument_list . (_) @title . (func_literal))) @test @dormant @wrapper (#match? @_callee "^[ts]\\.Run$"))
((call_expression function: (_) @_callee arguments: (argument_list . (_) @title (func_literal))) @test @dormant @wrapper (#eq? @_callee "Convey"))
((call_expression function: (_) @mark arguments: (argument_list . (_) @title (func_literal))) @test @computed (#match? @mark "^[XPF]?(It|Specify)$"))
((call_expression function: (_) @mark arguments: (argument_list . (_) @title (func_literal))) @suite (#match? @mark "^[XPF]?(Describe|Context|When)$"))
((call_expression function: (identifier) @focus) (#match? @focus "^F(It|Describe|Context|When|ocusConvey)$"))
([(function_declaration name: (_) @_name) (method_declaration name: (_) @_name)] @hook (#match? @_name "^(init|TestMain|(Setup|Before)(Test|Suite))$"))
((source_file (comment) @skip.maybe) (#match? @skip.maybe "^//(go:build| ?\\+build) "))
((source_file (comment) @skip) (#match? @skip "^//go:build (ignore|never|false)$"))
((function_declaration name: (_) @_name body: (block [(comment) @assertion (statement_list (comment) @assertion)])) (#match? @_name "^Example"))

; Calls, by their callee. How a failure is worded makes no difference.
((call_expression function: (_) @_callee) @assertion (#match? @_callee "^(assert|require|check|must|verify)\\w*\\b|^Expect\\(|^So$|^(s|suite|is)\\.(Require|Assert|Equal|True|False|Nil|NoErr)"))
((call_expression function: (selector_expression field: (_) @ignore) @_callee arguments: (_) @ignore) @assertion @failure @is.failure (#match? @_callee "^(t|tb|b|f|tt)\\.(Errorf?|Fatalf?|Fail|FailNow)$"))
((call_expression function: (_) @_callee) @assertion @failure (#eq? @_callee "panic"))
((call_expression function: (_) @_callee) @sealed (#match? @_callee "\\.Panics"))
((call_expression function: (_) @_callee) @skip (#match? @_callee "^(t|tb|b|f|tt|\\w+\\.T\\(\\))\\.Skip(f|Now)?$|^runtime\\.Goexit$"))
((defer_statement) @skip.maybe (#match? @skip.maybe "\\brecover\\(\\)") (#not-match? @skip.maybe "\\.(Error|Fatal|Fail)|assert|require|panic\\("))
((call_expression function: (_) @_callee) @noise (#match? @_callee "^(t|tb|b)\\.(Logf?|Parallel|Helper)$"))
; What an example prints is checked, but not what a test does.
((function_declaration name: (_) @_name body: (block (statement_list (expression_statement (call_expression function: (_) @_callee) @noise))))
  (#match? @_name "^Test") (#match? @_callee "^(fmt|log)\\.Print(f|ln)?$"))
((short_var_declaration) @ignore (#match? @ignore "^(\\w+) := \\1$"))
((call_expression function: (_) @_callee) @cleanup (#match? @_callee "^\\w+\\.Cleanup$"))

; What reaches other tests
((assignment_statement) @control (#match? @control "^[\\w.]+ = "))
((call_expression) @exit (#match? @exit "^(os|syscall)\\.Exit\\(0\\)$"))
([(function_declaration name: (_) @_name) (source_file (_ (_ name: (identifier) @_name @tamper)))] (#match? @_name "^(true|false|nil)$"))
((call_expression) @tamper (#match? @tamper "^flag\\.Set\\(\"test\\."))
((function_declaration name: (_) @_name) @tamper (#eq? @_name "TestMain")
  (#not-match? @tamper "^func TestMain\\((\\w+) [^\\n]*\\n(?:(?!\\breturn\\n)[^])*?(?:os\\.Exit\\([^\\n]*\\b\\1\\b|(\\w+) :?= \\1\\.Run\\(\\)(?![^]*\\b\\2 = 0)[^]*os\\.Exit\\(\\2\\)|\\n\\t(?:\\1\\.Run\\(\\)|[\\w.]+\\(\\1[,)])(?![^]*os\\.Exit))"))
