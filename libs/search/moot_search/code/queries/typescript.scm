; Used together with javascript.scm.
(abstract_class_declaration name: (_) @name) @type
(interface_declaration name: (_) @name) @type
(enum_declaration name: (_) @name) @type
(type_alias_declaration name: (_) @name) @type
(internal_module name: (_) @name) @type
(ambient_declaration (function_signature name: (_) @name) @function)
(abstract_method_signature name: (_) @name) @function
(method_signature name: (_) @name) @function
