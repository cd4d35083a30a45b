[
  (expression_statement) (return_statement) (raise_statement) (delete_statement) (break_statement) (continue_statement)
] @statement
[(if_statement condition: (_) @branch) (elif_clause condition: (_) @branch) (while_statement condition: (_) @branch)]
(for_statement right: (_) @branch)

(return_statement (_) @result)
(lambda body: (_) @result)
(raise_statement . (call) @error)
(assignment left: (identifier) right: [(integer) (float) (binary_operator) (call) (conditional_expression)] @value)
((call function: (identifier) @_callee arguments: (argument_list [(integer) (float)] @value)) (#any-of? @_callee "min" "max" "round"))
(dictionary (pair value: (_) @field))
(slice [(integer) (unary_operator (integer))] @value)
(subscript subscript: (unary_operator (integer)) @value)
((call function: (attribute attribute: (_) @_step)) @omission
  (#match? @_step "^([lr]?strip|lower|upper|casefold|replace|remove(pre|suf)fix|[lr]just|zfill)$"))
; An option that is passed on. One that is spelled out may only repeat its default.
(call arguments: (argument_list (keyword_argument value: [(identifier) (attribute)]) @omission))
[(if_statement condition: (_) @always @never) (elif_clause condition: (_) @always @never)]
(conditional_expression . (_) . (_) @always @never)
(if_clause (_) @always @never)
(boolean_operator left: (_) @always operator: "and" right: (_) @always)
(boolean_operator left: (_) @never operator: "or" right: (_) @never)
(return_statement (comparison_operator) @always @never)
(comparison_operator) @boundary
[(comparison_operator) (binary_operator)] @operator

(raise_statement) @throw
(delete_statement) @effect
(expression_statement [(call) (await) (augmented_assignment) (assignment left: [(attribute) (subscript)])]) @effect

; Docstrings, stubs, types, and the source's own assertions.
(expression_statement . [(string) (concatenated_string) (ellipsis)] .) @ignored
[(type) (assert_statement) (decorator) (interpolation) (case_pattern)] @ignored
((raise_statement) @ignored (#match? @ignored "^raise (NotImplementedError|AssertionError)"))
; Logging.
((expression_statement (call function: (_) @_callee)) @ignored
  (#match? @_callee "^(self[.])?_*(log|logger|logging|LOG|LOGGER)[.](log|debug|info|warn|warning|error|exception|critical)$"))
((function_definition name: (_) @_name) @ignored (#match? @_name "^__(dir|hash)__$"))
; What runs only as a script, or only for a type checker.
((if_statement condition: (_) @_test) @ignored (#match? @_test "^(__name__ == .__main__.|([a-z]+[.])?TYPE_CHECKING)$"))
; Names and versions. To know that their module loads is not worth a run.
(module (expression_statement (assignment right: (string))) @ignored)
((expression_statement (_ left: (identifier) @_name)) @ignored (#match? @_name "^__(all|version|version_info|slots)__$"))
