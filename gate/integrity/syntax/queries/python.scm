; Shapes
[(module) (block)] @is.block
(identifier) @is.name
(attribute attribute: (_) @is.member) @is.access
(keyword_argument name: (_) @is.member) @is.pair
(pair) @is.pair
((string) @is.string (#not-match? @is.string "^[rR]?[fF][^]*\\{"))
(string (interpolation)) @is.template
[(string_content) (format_specifier)] @is.text
(concatenated_string) @is.strings
[(integer) (float)] @is.number
(call) @is.call
(argument_list) @is.arguments
(parameters) @is.parameters
(lambda) @is.lambda
[(list) (list_pattern)] @is.list
[(tuple) (expression_list) (pattern_list) (tuple_pattern)] @is.tuple
(dictionary) @is.record
(return_statement "return" @ignore) @is.return @leave
(await "await" @ignore) @is.await
[(expression_statement) (parenthesized_expression) (decorated_definition) (typed_parameter)] @unwrap
(typed_default_parameter) @is.default_parameter
[(string_start) (string_end) (line_continuation) (pass_statement) (type) "->"] @ignore
[(typed_parameter ":" @ignore) (typed_default_parameter ":" @ignore) (assignment ":" @ignore) (pair ":" @ignore)]
(keyword_argument "=" @ignore)
(expression_statement . (string) .) @ignore
((class_definition superclasses: (_) @ignore) (#match? @ignore "^\\((object)?\\)$"))
(for_statement left: (_) @pattern @binds right: (_) @rows) @loop
(while_statement) @loop
((call function: (_) @_callee arguments: (generator_expression (for_in_clause right: (_) @rows))) (#eq? @_callee "all"))
[(if_statement) (match_statement) (except_clause)] @branch
((if_statement) @dead (#match? @dead "^if (False|0):"))
((try_statement body: (_) @sealed (except_clause) @_handler) (#not-match? @_handler ":\\s*(pytest|self)\\.(skip|fail)"))
((try_statement) @wrapper (#not-match? @wrapper "\\n\\s*except\\b"))
((with_statement (with_clause . (with_item value: (call function: (_) @_callee)) .)) @wrapper (#eq? @_callee "self.subTest"))
(finally_clause) @cleanup
[(break_statement) (continue_statement) (yield)] @leave
((decorated_definition (decorator) @_mark (function_definition (block (expression_statement (yield) @provides))))
  (#match? @_mark "^@(pytest\\.)?fixture\\b"))
((decorated_definition (decorator) @_mark (function_definition (block (expression_statement (yield)) (expression_statement (call) @cleanup))))
  (#match? @_mark "^@(pytest\\.)?fixture\\b"))

; Names
(assignment left: [(identifier) (pattern_list) (tuple_pattern)] @binds right: (_)? @value) @declaration
(assignment left: [(attribute) (subscript)] @writes)
(augmented_assignment left: (_) @writes)
(delete_statement (_) @writes)
(named_expression name: (_) @binds)
(as_pattern_target) @binds
(for_in_clause left: (_) @binds)
(parameters [(identifier) @binds (typed_parameter . (_) @binds) (default_parameter name: (_) @binds) (typed_default_parameter name: (_) @binds)])
(function_definition name: (_) @binds @title) @function
(class_definition name: (_) @binds @title) @function
(import_statement name: (_) @imported) @import
(import_from_statement module_name: (_) @origin) @import
(import_from_statement name: (_) @imported)
(wildcard_import) @imported
(future_import_statement) @noise
((assignment right: (call function: (_) @_callee)) @ignore (#match? @_callee "^(\\w+\\.)?(TypeVar|ParamSpec|TypeVarTuple)$"))
((if_statement !alternative) @ignore (#match? @ignore "^if (\\w+\\.)?TYPE_CHECKING:"))
((else_clause) @ignore (#match? @ignore "^else:\\s*pass$"))

; Tests, suites and their marks
((function_definition name: (_) @_name) @test (#match? @_name "^test"))
((function_definition name: (_) @_name parameters: (parameters . (identifier) @ignore)) (#match? @_name "^test") (#eq? @ignore "self"))
((class_definition) @suite (#match? @suite "\\n\\s+(async )?def test|^class (Test\\w*|\\w*Tests?(Case)?)\\("))
((class_definition) @dormant (#match? @dormant "^class (?!Test)\\w+(\\((object)?\\))?:"))
((class_definition superclasses: (_) @mark) @_class (#match? @_class "\\n\\s+(async )?def test|^class (Test\\w*|\\w*Tests?(Case)?)\\("))
(function_definition "async" @mark)
(decorator) @mark
((decorator) @helper (#match? @helper "^@([\\w.]+\\.)?fixture\\b"))
((decorator) @harmless (#match? @harmless "^@((pytest\\.)?mark\\.(timeout|asyncio|anyio|trio|django_db)|hypothesis\\.example)\\b"))
((decorator) @skip (#match? @skip "^@([\\w.]+\\.)?((skip|expectedFailure)\\b|xfail($|\\(\\s*(reason|strict|raises|\\)))|(skipif|skipIf|xfail)\\(\\s*(True|1)\\b|skipUnless\\(\\s*False\\b)"))
((decorator) @skip.maybe (#match? @skip.maybe "(?:^@|[._])(skip|xfail|requires?_|needs_|only_)"))
((decorator) @hook (#match? @hook "\\bautouse ?= ?(?!False)"))
((decorator) @computed (#match? @computed "^@([\\w.]+\\.)?(parametrize|parameterized|expand|data)\\b"))
((call function: (_) @_callee arguments: (argument_list . (_) @pattern . (_) @rows)) (#match? @_callee "\\bparametrize$"))
((call function: (_) @_callee arguments: (argument_list (keyword_argument name: (_) @_key) @ignore))
  (#match? @_callee "\\b(parametrize|param|fixture|skipif|xfail)$") (#any-of? @_key "id" "ids" "reason"))
((call function: (_) @_callee arguments: (argument_list . (_) @rows)) (#match? @_callee "\\bparameterized\\.expand$"))
((call function: (_) @_callee arguments: (argument_list (keyword_argument name: (_) @_key value: (_) @rows)))
  (#match? @_callee "\\bfixture$") (#eq? @_key "params"))
((function_definition name: (_) @_name) @hook (#match? @_name "^((async)?([sS]et_?[uU]p|[tT]ear_?[dD]own)_?([cC]lass|[mM]odule|method|function|[pP]ackage|TestData)?$|pytest_|(load_tests|run|__call__|__getattribute__)$)"))
((function_definition name: (_) @_name) @cleanup (#match? @_name "^(async)?[tT]ear_?[dD]own"))
((assignment) @skip (#match? @skip "^(pytestmark\\b.*\\.(skip|xfail)\\b|([\\w.]+\\.)?(__test__ ?= ?False|__unittest_skip__))"))
((assignment) @skip.maybe (#match? @skip.maybe "^pytestmark\\b[^]*(skip|xfail|filterwarnings|usefixtures)"))

; Calls, by their callee
(assert_statement) @assertion
(assert_statement "," . (_) @ignore)
(raise_statement) @assertion @failure
((call) @assertion @failure (#match? @assertion "^sys\\.exit\\([1-9]\\)$"))
((call function: (_) @_callee) @assertion (#match? @_callee "(^|\\.)_?(assert\\w*|raises|warns|deprecated_call|fail|fnmatch_lines)$|^(unittest|pytest)\\.main$"))
((with_statement (with_clause) @_clause) @sealed (#match? @_clause "\\b(raises|warns|assertRaises\\w*|assertWarns\\w*)\\("))
((call function: (_) @_callee) @skip (#match? @_callee "^((pytest\\.)?(skip|xfail)|self\\.skipTest|(unittest\\.)?SkipTest)$"))
((raise_statement) @skip (#match? @skip "SkipTest|skip\\.Exception"))
((call function: (_) @_callee) @skip.maybe (#match? @_callee "\\b(importorskip|add_marker|applymarker)$"))
((call function: (_) @_callee) @noise (#match? @_callee "^(print|(logging|logger|log)\\.(debug|info|warning|error)|self\\.addCleanup)$"))
((call function: (_) @_callee) @mock (#match? @_callee "(^|\\.)(patch(\\.(object|dict|multiple))?|setattr|setitem|delattr)$") (#not-match? @_callee "(client|app|requests|session)\\.patch$"))
((call function: (attribute object: (_) @writes attribute: (_) @_method))
  (#any-of? @_method "append" "extend" "insert" "pop" "remove" "clear" "update" "sort" "reverse"))

; What reaches other tests
([(call) (raise_statement)] @exit
  (#match? @exit "^((sys\\.|os\\.)?(_?exit|quit)\\((0|None)?\\)$|pytest\\.exit\\(|raise SystemExit(\\(0?\\))?$|atexit\\.register\\(os\\._exit)"))
((assignment left: (_) @_target) @tamper
  (#match? @_target "^((\\w+\\.)*(TestCase|TestResult|TextTestResult|TestReport)|_?pytest|unittest|builtins)\\.(?!.*(maxDiff|_MAX_LENGTH))|^sys\\.(exit$|modules\\[.(_?pytest|unittest))|^self\\.((assert\\w+|fail|failureException)$|_outcome)"))
((call) @tamper (#match? @tamper "^(\\w+\\.)*(setattr|patch(\\.object)?)\\(\\s*.?((\\w+\\.)*TestCase|_?pytest|unittest)\\b"))
((function_definition) @tamper (#match? @tamper "^def (assert(Equal|True|False|Raises|In|Is)|fail)\\(self"))
((function_definition name: (_) @_name) @control (#match? @_name "^(pytest_(?!addoption|report_header)|load_tests$)"))
([(assignment) (augmented_assignment) (call)] @control (#match? @control "^(collect_ignore|pytest_\\w+|sys\\.modules|globals\\(\\)|exec\\()"))
((import_from_statement) @control (#match? @control "\\bimport (\\*|[^]*\\bpytest_[a-z]+_)"))
