[(program) (body_statement) (block_body) (then)] @is.block
[(identifier) (constant) (instance_variable)] @is.name
(call receiver: (_) method: (_) @is.member)
((string) @is.string (#not-match? @is.string "#\\{"))
[(string_content) (heredoc_content)] @is.text
(call) @is.call
(argument_list) @is.arguments
(method_parameters) @is.parameters
[(do_block) (block)] @is.lambda
(array) @is.list
["do" "end" "then"] @ignore
[(if) (unless) (if_modifier) (unless_modifier) (case)] @branch
[(return) (next) (break)] @leave
(rescue) @skip.maybe
((call receiver: (_) @rows method: (_) @_each) @loop (#eq? @_each "each"))

(assignment left: [(identifier) (constant) (instance_variable)] @binds right: (_) @value) @declaration
[(assignment left: [(call) (element_reference)] @writes) (operator_assignment left: (_) @writes)]
(method name: (_) @binds @title) @function
((call method: (_) @_name arguments: (argument_list . (simple_symbol) @binds @is.name)) @function (#any-of? @_name "let" "subject"))
((call !receiver method: (_) @_name) @noise (#any-of? @_name "require" "require_relative" "puts"))

[(class name: (_) @title) (module name: (_) @title)] @suite
(superclass) @mark
((method name: (_) @_name) @test (#match? @_name "^test_"))
((call !receiver method: (_) @mark arguments: (argument_list . (_) @title)? block: (_)) @test (#match? @mark "^[xf]?(it|specify|example|scenario|test)$"))
((call method: (_) @mark arguments: (argument_list . (_) @title) block: (_)) @suite (#match? @mark "^[xf]?(describe|context|feature)$"))
((call method: (_) @_name arguments: (argument_list (_) [(simple_symbol) (pair)] @mark) block: (_)) (#match? @_name "^[xf]?(it|specify|scenario|describe|context)$"))
((call method: (_) @harmless) (#any-of? @harmless "it" "specify" "example" "scenario" "test" "describe" "context" "feature"))
((call method: (_) @skip) (#match? @skip "^x(it|specify|describe|context)$"))
((call method: (_) @focus block: (_)) (#match? @focus "^f(it|describe|context)$"))
([(call method: (_) @_name) (method name: (_) @_name)] @hook (#any-of? @_name "before" "around" "setup" "at_exit"))

((call) @assertion (#match? @assertion "^(assert|refute|expect|is_expected)|^[^\\n]*\\.(should|must_|wont_)"))
((call) @sealed (#match? @sealed "^(assert_raises|expect ?(\\{|do))"))
([(call !receiver method: (_) @_name) @skip (_ (identifier) @_name @skip)] (#any-of? @_name "skip" "pending" "omit"))
((body_statement (identifier) @skip) (#eq? @skip "private"))
((call) @mock (#match? @mock "^(allow|allow_any_instance_of|stub_const)\\(|^[^\\n]*\\.stubs?\\b"))
((call) @exit (#match? @exit "^exit!?(\\((0|true)\\)| 0)$"))
((method name: (_) @_name) @tamper (#any-of? @_name "assert" "assert_equal" "assert_raises" "refute" "expect"))
((call) @tamper (#match? @tamper "^\\w+\\.(add_filter|filter_run_excluding|exclude_pattern|failure_exit_code)"))
