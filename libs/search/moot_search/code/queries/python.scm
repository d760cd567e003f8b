(function_definition name: (_) @name) @function
(class_definition name: (_) @name) @type
(type_alias_statement left: (type [(identifier) @name (generic_type (identifier) @name)])) @value
(module (expression_statement (assignment left: (identifier) @name)) @value)
