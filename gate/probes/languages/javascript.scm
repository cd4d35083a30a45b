[
  (expression_statement) (lexical_declaration) (variable_declaration) (return_statement) (throw_statement)
  (if_statement) (switch_statement) (for_statement) (for_in_statement) (while_statement) (do_statement)
  (break_statement) (continue_statement)
] @statement
(arrow_function body: (expression) @branch @result)

(return_statement (expression) @result)
(throw_statement (expression) @error)
(variable_declarator value: [(number) (binary_expression) (call_expression) (ternary_expression) (object (_)) (array (_))] @value)
(object (pair value: (_) @field))
(assignment_pattern right: [(number) (true) (false)] @value)
((call_expression function: (_) @_callee arguments: (arguments [(number) (unary_expression (number))] @value))
  (#match? @_callee "^Math[.](min|max)$|[.](toFixed|slice|substring|at)$"))
((call_expression function: (member_expression property: (_) @_step) arguments: (arguments)) @omission
  (#match? @_step "^(trim(Start|End)?|to(Lower|Upper)Case|replace(All)?|pad(Start|End)|filter|sort|toSorted|reverse|toReversed)$"))
(binary_expression operator: "??" right: (_) @value)
(member_expression object: (identifier) @optional (optional_chain))
(if_statement condition: (parenthesized_expression (expression) @always @never))
(ternary_expression condition: (_) @always @never)
(binary_expression left: (_) @always operator: "&&" right: (_) @always)
(binary_expression left: (_) @never operator: "||" right: (_) @never)
(return_statement (binary_expression operator: ["<" "<=" ">" ">=" "==" "!=" "===" "!=="]) @always @never)
(binary_expression) @boundary @operator

(throw_statement) @throw
(expression_statement [
  (call_expression) (await_expression) (assignment_expression) (augmented_assignment_expression) (update_expression)
]) @effect

; Directives, and what must stay first in a constructor.
(expression_statement [(string) (call_expression function: (super))]) @ignored
; Logging.
((expression_statement (call_expression function: (_) @_callee)) @ignored
  (#match? @_callee "^(this[.])?[_#]?(console|log|logger|debug|debuglog)([?]?[.](log|trace|debug|info|warn|error))?$"))
; Imports, tests kept beside the source, and what runs only as a script.
((_ (variable_declarator value: (call_expression function: (identifier) @_callee))) @ignored (#eq? @_callee "require"))
((if_statement condition: (_) @_test) @ignored (#match? @_test "^[(](import[.]meta[.](vitest|main)|require[.]main ===? module)[)]$"))
; Names and versions. To know that their module loads is not worth a run.
(program (_ . (variable_declarator value: (string)) .) @ignored)
