[(compilation_unit) (block) (declaration_list)] @is.block
(identifier) @is.name
(member_access_expression name: (_) @is.member) @is.access
[(string_literal) (verbatim_string_literal) (raw_string_literal)] @is.string
(string_content) @is.text
(invocation_expression) @is.call
(argument_list) @is.arguments
(parameter_list) @is.parameters
(lambda_expression) @is.lambda
(initializer_expression) @is.list
[(expression_statement) (parenthesized_expression) (argument) (local_declaration_statement) (variable_declaration) (attribute_list)] @unwrap
(variable_declaration type: (_) @ignore)
[(file_scoped_namespace_declaration) (preproc_region) (preproc_endregion) (preproc_pragma) (preproc_nullable)] @ignore
(arrow_expression_clause "=>" @ignore) @unwrap @body
(foreach_statement left: (_) @pattern @binds right: (_) @rows) @loop
[(for_statement) (while_statement)] @loop
[(if_statement) (preproc_if)] @branch
(try_statement body: (_) @sealed (catch_clause))
[(return_statement) (break_statement) (continue_statement)] @leave

(variable_declarator name: (_) @binds (_)? @value) @declaration
[(field_declaration) (property_declaration name: (_) @binds) (enum_member_declaration name: (_) @binds)] @declaration
(assignment_expression left: (_) @writes)
(method_declaration name: (_) @binds @title) @function
(using_directive) @noise

[(class_declaration name: (_) @title) (namespace_declaration name: (_) @title)] @suite
((class_declaration) @dormant (#match? @dormant "^[^{]*\\b(private|internal|abstract) "))
[(attribute) (base_list)] @mark
((attribute name: (_) @_name) @collects (#match? @_name "(Fact|Theory|TestMethod)$|^Test(Case\\w*)?$"))
((attribute) @harmless (#match? @harmless "^(Fact|Theory|Test|TestMethod|TestFixture)$|^(Timeout|Description)\\("))
((attribute name: (_) @_name) @rows @computed (#match? @_name "Data$|^DataRow$|^TestCase"))
((attribute) @skip (#match? @skip "\\bSkip ?=|^(Ignore|Explicit)\\b"))
((attribute name: (_) @_name) @hook (#match? @_name "(SetUp|Initialize)$"))
(constructor_declaration) @hook

((invocation_expression function: (_) @_callee) @assertion (#match? @_callee "Assert\\.|\\.Should|\\.Verify"))
((invocation_expression function: (_) @_callee) @sealed (#match? @_callee "\\.Throw"))
((invocation_expression function: (_) @_callee) @skip (#match? @_callee "^Assert\\.(Ignore|Inconclusive|Pass|Skip)$"))
((invocation_expression function: (_) @_callee) @skip.maybe (#match? @_callee "^(Skip\\.|Assume\\.|Assert\\.Skip\\w)"))
((invocation_expression) @exit (#eq? @exit "Environment.Exit(0)"))
