[(program) (compound_statement) (declaration_list)] @is.block
[(name) (variable_name)] @is.name
(variable_name "$" @ignore) @unwrap
[(member_call_expression name: (_) @is.member) (scoped_call_expression name: (_) @is.member) (function_call_expression)] @is.call
(string) @is.string
((encapsed_string) @is.string (#not-match? @is.string "[$\\\\]"))
(string_content) @is.text
(arguments) @is.arguments
(formal_parameters) @is.parameters
[(anonymous_function) (arrow_function)] @is.lambda
(array_creation_expression "array"? @ignore) @is.list
[(expression_statement) (parenthesized_expression) (argument) (attribute_list) (attribute_group) (array_element_initializer)] @unwrap
[(php_tag) (namespace_definition !body) (declare_statement) (final_modifier) "#[" "->"] @ignore
(method_declaration ":" @ignore return_type: (_) @ignore)
[(foreach_statement) (for_statement) (while_statement)] @loop
(if_statement) @branch
(try_statement body: (_) @sealed (catch_clause))
[(return_statement) (break_statement) (continue_statement)] @leave
(return_statement (array_creation_expression) @rows)
(expression_statement (yield_expression) @assertion)

(assignment_expression left: (variable_name) @binds right: (_) @value) @declaration
(assignment_expression left: [(member_access_expression) (subscript_expression)] @writes)
[(method_declaration name: (_) @binds @title) (function_definition name: (_) @binds)] @function
[(property_declaration) (const_declaration) (enum_case name: (_) @binds)] @declaration
(namespace_use_declaration) @import
(namespace_use_clause) @imported

(class_declaration name: (_) @title) @suite
((method_declaration name: (_) @_name) @test (#match? @_name "^test"))
((function_call_expression function: (_) @_name arguments: (arguments . (_) @title)) @test @computed (#any-of? @_name "it" "test"))
[(attribute) (base_clause) (abstract_modifier)] @mark
((visibility_modifier) @ignore (#eq? @ignore "public"))
(visibility_modifier) @mark
((comment) @mark @collects @harmless (#match? @mark "@test\\b"))
((comment) @mark @skip.maybe (#match? @mark "@(requires|group)\\b"))
((attribute) @collects @harmless (#eq? @collects "Test"))
((attribute) @harmless (#match? @harmless "^(Covers|Uses|DataProvider)"))
((attribute) @rows @computed (#match? @rows "^TestWith"))
((method_declaration name: (_) @_name) @hook (#match? @_name "^setUp"))

([(member_call_expression) (scoped_call_expression) (function_call_expression)] @assertion (#match? @assertion "^(\\$this->|\\w+::)?(assert|expect(?!Exception|NotToPerform))"))
([(member_call_expression) (scoped_call_expression)] @skip (#match? @skip "^(\\$this->|\\w+::)markTest(Skipped|Incomplete)"))
((method_declaration) @sealed (#match? @sealed "expectException"))
((expression_statement) @exit (#match? @exit "^(exit|die)(\\(0?\\))?;"))
(exit_statement) @exit
((method_declaration name: (_) @_name) @tamper (#match? @_name "^assert(Equals|Same|True|False|That)$"))
