(block [(expression_statement) (let_declaration) (_expression)] @statement)
(match_arm value: (_) @branch)

(block (_expression) @result)
(match_arm value: (_) @result)
(return_expression (_) @result)
(if_expression condition: (_expression) @always @never)
(binary_expression left: (_) @always operator: "&&" right: (_) @always)
(binary_expression left: (_) @never operator: "||" right: (_) @never)
(function_item body: (block (binary_expression operator: ["<" "<=" ">" ">=" "==" "!="]) @always @never))
(binary_expression) @boundary @operator

((expression_statement [
  (call_expression function: (field_expression))
  (compound_assignment_expr)
  (assignment_expression left: [(field_expression) (index_expression) (unary_expression)])
]) @effect (#not-match? @effect "[.](exit|abort|reserve|reserve_exact|shrink_to_fit)[(]"))

(const_item value: [(integer_literal) (float_literal) (binary_expression)] @constant)
; What the compiler evaluates.
[(const_item) (static_item) (const_block) (array_type) (type_arguments) (enum_item)] @ignored
(array_expression length: (_) @ignored)
((function_item (function_modifiers) @_modifiers body: (_) @constant) @ignored (#match? @_modifiers "const"))
; Logging, the source's own checks, and what cannot happen.
((macro_invocation macro: (_) @_name) @ignored
  (#match? @_name "(^|::)(trace|debug|info|warn|error|dbg|debug_assert(_eq|_ne)?|unreachable|unimplemented)$"))
; Hints that change only speed.
((call_expression function: (_) @_callee arguments: (_) @ignored) (#match? @_callee "(with_capacity|reserve)$"))
