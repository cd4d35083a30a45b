; Shapes
[(program) (statement_block) (class_body)] @is.block
[(identifier) (undefined)] @is.name
(property_identifier) @is.member
[(shorthand_property_identifier) (shorthand_property_identifier_pattern)] @is.shorthand
(string) @is.string
((template_string) @is.string (#not-match? @is.string "\\$\\{"))
(number) @is.number
(call_expression) @is.call
(member_expression) @is.access
(arguments) @is.arguments
(formal_parameters) @is.parameters
(formal_parameters (_) @binds)
[(arrow_function) (function_expression)] @is.lambda
; An async predicate is always true.
((call_expression function: (member_expression property: (_) @_method) arguments: (arguments . (_ "async") @is.promising))
  (#any-of? @_method "every" "some" "filter" "find" "findIndex"))
[(array) (array_pattern)] @is.list
[(object) (object_pattern)] @is.record
[(pair) (pair_pattern)] @is.pair
(pair key: (string) @is.member)
(return_statement) @is.return @leave
(await_expression) @is.await
[(expression_statement) (parenthesized_expression) (lexical_declaration) (variable_declaration)] @unwrap
((export_statement) @unwrap (#match? @unwrap "^export (const|let|var|function|async|class) "))
["const" "let" "var" "function" "=>" "async" "export" "return" "await" ":" (empty_statement)] @ignore
(arrow_function parameter: (_) @binds)
(arrow_function body: (_) @result)
(if_statement consequence: (_) @body)
(else_clause (_) @body)
(for_in_statement left: (_) @pattern @binds right: (_) @rows body: (_) @body) @loop
[(for_statement) (while_statement) (do_statement)] @loop
[(if_statement) (switch_statement) (ternary_expression) (catch_clause)] @branch
((if_statement) @dead (#match? @dead "^if ?\\((false|0)\\)"))
(try_statement body: (_) @sealed handler: (_))
(try_statement !handler) @wrapper
(finally_clause) @cleanup
[(break_statement) (continue_statement)] @leave

; Names
(variable_declarator name: (_) @binds value: (_)? @value) @declaration
[(function_declaration name: (_) @binds) (generator_function_declaration name: (_) @binds)] @function
(class_declaration name: (_) @binds) @function
(method_definition name: (_) @binds) @function
(assignment_expression left: [(identifier) (array_pattern) (object_pattern)] @binds right: (_) @value) @declaration
(assignment_expression left: [(member_expression) (subscript_expression)] @writes)
(augmented_assignment_expression left: (_) @writes)
(update_expression argument: (_) @writes)
(unary_expression "delete" argument: (_) @writes)
(import_statement source: (_) @origin) @import
[(import_specifier) (namespace_import)] @imported
(import_clause (identifier) @imported)
((variable_declarator name: (_) @imported value: (_) @origin) @import
  (#match? @origin "^(require|await import)\\([^()]*\\)[.\\w]*$"))

; Tests and suites. The whole callee is a mark, as is each option. In nested tests `t` is also `st`, `sst` or `t2`.
((call_expression function: (_) @mark arguments: (arguments . (_) @title)) @test
  (#match? @mark "^((s?[st\\d]?t\\d?|Deno|QUnit|tap)\\.)?[xf]?(it|test|specify)((If|Or|On|Skip|Unless)([A-Z]\\w*)?)?($|[.\\[(\\s])")
  (#not-match? @mark "^[\\w.]*\\.(describe|before\\w*|after\\w*|extend|use|step|each|for|skipIf|runIf|if|macro|setTimeout|slow|info|mock\\b.*)$"))
; A project's own variant of `it`, such as one that skips on old versions.
((call_expression function: (identifier) @mark @skip.maybe arguments: (arguments . (string) @title . [(arrow_function) (function_expression)] .)) @test
  (#match? @mark "^\\w{3,}(it|It|Test)$") (#not-match? @mark "(emit|[wW]ait|submit|limit|edit|commit|visit|[iI]nit|exit|split)$"))
((call_expression function: (_) @mark arguments: (arguments . (_) @title [(arrow_function) (function_expression)])) @suite
  (#match? @mark "^(test\\.)?[xf]?(describe|context|suite)((If|Or|On|Skip|Unless)([A-Z]\\w*)?)?($|[.\\[(\\s])"))
((call_expression function: (_) @_callee arguments: (arguments (object (_) @mark) @unwrap . [(arrow_function) (function_expression)]))
  (#match? @_callee "^(s?[st\\d]?t\\d?\\.)?(it|test|describe|suite)(\\.\\w+)?$"))
((call_expression function: (_) @_callee arguments: (arguments (arrow_function) . (number) @ignore))
  (#match? @_callee "^(it|test)(\\.\\w+)?$"))
((call_expression function: (_) @harmless)
  (#match? @harmless "^(s?[st\\d]?t\\d?\\.)?(it|test|specify|describe|context|suite)(\\.(concurrent|serial|sequential|parallel|describe))*$"))
((call_expression function: (_) @skip)
  (#match? @skip "^(x(it|test|specify|describe|context)\\b|(it|test|describe|context|suite)[.\\w]*(\\.(skip|todo|fixme|fails|failing)\\b|\\.skipIf\\(true\\)|\\.runIf\\(false\\)|\\[.skip))"))
((call_expression function: (_) @skip.maybe)
  (#match? @skip.maybe "^(it|test|describe|suite)([.\\w]*\\.(skipIf|runIf|if)\\(|(If|Or|On|Skip|Unless))"))
((call_expression function: (_) @focus) (#match? @focus "^(f(it|describe)\\b|(it|test|describe|context|suite)[.\\w]*(\\.|\\[.)only\\b)"))
((pair) @focus (#eq? @focus "only: true"))
((pair) @harmless (#match? @harmless "^(timeout|concurrency|concurrent|plan|signal):|^(skip|todo): false"))
((pair) @skip (#match? @skip "^(skip|todo): (true$|['\"`])"))
([(pair) (shorthand_property_identifier)] @skip.maybe (#match? @skip.maybe "^(skip|todo)($|: (?!false$))"))
((call_expression function: (member_expression property: (_) @_each) arguments: [(arguments . (_) @rows) (template_string) @rows]) @computed
  (#any-of? @_each "each" "for"))
((call_expression function: (member_expression object: (_) @rows property: (_) @_each)) @loop (#eq? @_each "forEach"))
((call_expression function: (_) @_each arguments: (arguments . (array) @rows)) @loop (#match? @_each "^(_\\.)?(forEach|each)$"))

((assignment_expression left: (_) @_target right: (object) @rows) (#eq? @_target "module.exports"))
(export_clause) @rows @is.list

; Calls, by their callee
((call_expression function: (_) @_callee arguments: (arguments (number) @ignore)) (#match? @_callee "^(s?[st\\d]?t\\d?\\.plan|expect\\.assertions)$"))
((call_expression) @failure (#match? @failure "^done\\((err|error|e)\\)$"))
((call_expression function: (_) @_callee) @hook (#match? @_callee "^(\\w+\\.)?(before(Each|All)?|after(Each|All)?|setup|teardown|suiteSetup)$"))
((call_expression function: (_) @_callee) @cleanup (#match? @_callee "^(\\w+\\.)?(after(Each|All)?|teardown|onTestFinished)$"))
((call_expression function: (_) @_callee) @assertion
  (#match? @_callee "^(\\w+\\.|require\\(.(node:)?)?(expect|assert)\\w*\\b|\\.(should\\b|expect$)|^s?[st\\d]?t\\d?(\\.|\\[.)(?!test|skip|todo|mock|intercept|capture|diagnostic|comment|log|end|teardown|after|before|timeout|context)\\w+(.\\])?$|^(\\w*[eE]qual|ok|throws|rejects|fail)$"))
((expression_statement (member_expression) @assertion) (#match? @assertion "^expect\\(|\\.should\\."))
(throw_statement) @assertion @failure
((call_expression) @assertion @failure (#match? @assertion "^process\\.exit\\([1-9]\\)$"))
((call_expression function: (_) @_callee) @sealed (#match? @_callee "(\\.|\\[.|^)(toThrow\\w*|throws?|throwsAsync|rejects)\\b"))
((call_expression function: (_) @_callee) @skip (#match? @_callee "^((this|s?[st\\d]?t\\d?|ctx|context)\\.(skip|todo)|pending|skip)$"))
((call_expression function: (_) @_callee) @leave (#match? @_callee "^(done|s?[st\\d]?t\\d?\\.end|this\\.retries|jest\\.retryTimes)$"))
((call_expression function: (_) @_callee) @noise
  (#match? @_callee "^(console\\.\\w+|(jest|vi)\\.(setTimeout|(clear|restore)AllMocks|useRealTimers)|this\\.(timeout|slow)|s?[st\\d]?t\\d?\\.(diagnostic|comment|log|timeout))$"))
((expression_statement (string)) @noise)
((call_expression function: (_) @_callee) @mock
  (#match? @_callee "\\.(mock|doMock|unstable_mockModule|spyOn|stub|stubGlobal|replaceProperty|mock(Return|Resolved|Implementation)\\w*)$|\\bmock\\.(method|module|getter)$|^sinon\\.replace"))
((call_expression function: (member_expression object: (_) @writes property: (_) @_method))
  (#any-of? @_method "push" "pop" "shift" "unshift" "splice" "sort" "reverse" "fill" "clear"))
((call_expression function: (_) @_callee arguments: (arguments . (_) @writes))
  (#match? @_callee "^(Object|Reflect)\\.(assign|set|definePropert(y|ies)|setPrototypeOf)$"))

; What reaches other tests
([(call_expression) (assignment_expression)] @exit (#match? @exit "^(process|Deno)(\\.|\\[.)((exit|reallyExit)(.\\])?\\(0?\\)|exitCode ?= ?0)$"))
((assignment_expression left: (_) @_target) @tamper
  (#match? @_target "^((global|globalThis|window)\\.(expect|assert|it|test|describe)$|(assert|chai|expect|require\\(.(node:)?(assert|test|chai)[^)]*\\))[.\\[]|process\\.(exit|reallyExit)$|Object\\.is$|this\\.(currentTest|test)\\.|(\\w+\\.)?Assertion(Error)?\\.prototype)"))
((call_expression) @tamper
  (#match? @tamper "^(expect\\.(addEqualityTesters|extend\\(\\{[^]*\\bto(Be|Equal|StrictEqual|Throw|Match|Contain)\\b)|[\\w.]*\\b(spyOn|stub|method|assign|defineProperty|set)\\((assert|expect|require\\(.(node:)?assert[^)]*\\)),|(\\w+\\.)?syncBuiltinESMExports\\(|[\\w.]*\\.overwrite(Method|Property)\\(|(vi|jest)\\.mock\\(.(node:)?(assert|chai)\\b)"))
((call_expression) @control
  (#match? @control "^process\\.(on|once|prependListener)\\(\\s*.(uncaughtException|unhandledRejection)")
  (#not-match? @control "\\b(throw|exit|exitCode|fail)\\b"))
