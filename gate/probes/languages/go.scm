(statement_list [
  (expression_statement) (assignment_statement) (short_var_declaration) (inc_statement) (dec_statement)
  (send_statement) (return_statement) (go_statement) (defer_statement) (break_statement) (continue_statement)
  (if_statement) (for_statement) (expression_switch_statement) (type_switch_statement) (select_statement)
] @statement)

(statement_list (return_statement) @result)
(statement_list (short_var_declaration
  right: (expression_list [(int_literal) (float_literal) (binary_expression) (call_expression)])) @value)
(composite_literal type: [(type_identifier) (qualified_type) (generic_type)]
  body: (literal_value (keyed_element key: (literal_element (identifier)) value: (_) @field)))
(if_statement condition: (_) @always @never)
(binary_expression left: (_) @always operator: "&&" right: (_) @always)
(binary_expression left: (_) @never operator: "||" right: (_) @never)
(return_statement (expression_list (binary_expression operator: ["<" "<=" ">" ">=" "==" "!="]) @always @never))
(binary_expression) @boundary @operator

((statement_list [(expression_statement) (assignment_statement) (inc_statement) (dec_statement)] @effect)
  (#not-match? @effect "^(panic[(]|_ =)|[.]R?(Lock|Unlock|Done|Wait|Close|Grow)[(]"))
; Elsewhere a function may not compile without it.
((if_statement consequence: (block (statement_list (expression_statement) @throw)) !alternative) (#match? @throw "^panic[(]"))

(const_spec value: (expression_list [(int_literal) (float_literal) (binary_expression)] @constant))
[(const_declaration) (array_type)] @ignored
; Logging.
((expression_statement (call_expression function: (_) @_callee)) @ignored
  (#match? @_callee "(^|[.])(s?log|[kg]log|logger|Logger|logrus)[.](Print|Trace|Debug|Info|Warn|Error)"))
