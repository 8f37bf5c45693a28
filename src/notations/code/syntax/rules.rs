//! What each kind of node in each language's syntax tree is taken for.

use super::super::Language;
use super::super::tree::Role;

/// How a node becomes an item. A kind that no table has becomes [`Role::Other`].
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Rule {
    /// It says nothing of values, as comments, types and imports do.
    Skip,
    /// Its text, in this role.
    Atom(Role),
    /// Its parts, in this role.
    As(Role),
    Quoted,
    /// It stands for one of its parts, as brackets and casts do.
    First,
    Last,
    /// Its one part, or else a tuple.
    Tuple,
    /// Its one part, or else a key and a value.
    Entry,
    /// Any one of its parts. With none, anything.
    Either,
    /// A pattern that takes a variant apart, or one that has a guard.
    Unpack,
    Guarded,
    Guard,
    Member,
    Index,
    Call,
    New,
    Macro,
    Operator,
    Ternary,
    /// An arm in whose pattern a name in lower case binds, and commas make a tuple.
    Binding,
    /// The body of an enum whose variants are bare names.
    Variants,
}

use Role::*;
use Rule::{As, Atom};

type Table = &'static [(Rule, &'static str)];

/// The kinds that mean the same wherever they occur. A language's own table comes first.
const COMMON: Table = &[
    (Rule::Skip, "comment line_comment block_comment modifiers modifier type_arguments"),
    (Rule::Skip, "type_parameters import_statement import_declaration empty_statement"),
    (Atom(Name), "identifier type_identifier field_identifier self this"),
    (Atom(True), "true"),
    (Atom(False), "false"),
    (Atom(Null), "null null_literal nil none undefined"),
    (Atom(Number), "integer integer_literal number"),
    (Rule::Quoted, "string string_literal raw_string_literal"),
    (Rule::First, "expression_statement parenthesized_expression await_expression"),
    (Rule::Tuple, "expression_list tuple_expression tuple_pattern"),
    (Rule::Entry, "pair argument"),
    (Rule::Operator, "binary_expression unary_expression"),
    (Rule::Call, "call_expression call"),
    (Rule::New, "object_creation_expression"),
    (Rule::Ternary, "ternary_expression conditional_expression"),
    (As(Arguments), "arguments argument_list"),
    (As(Parameters), "parameters parameter_list formal_parameters lambda_parameters"),
    (As(List), "array"),
    (As(Spread), "spread_element"),
    (As(Define), "variable_declarator"),
    (As(Assign), "assignment_expression augmented_assignment_expression"),
    (As(Function), "function_declaration function_definition method_declaration"),
    (As(Function), "constructor_declaration lambda_expression lambda"),
    (As(Class), "class_declaration record_declaration interface_declaration class"),
    (As(Enum), "enum_declaration"),
    (As(Block), "block class_body declaration_list else_clause switch_body switch_block"),
    (As(If), "if_statement if_expression"),
    (As(Match), "switch_statement switch_expression match_expression"),
    (As(Loop), "for_statement foreach_statement while_statement do_statement"),
    (As(Return), "return_statement return_expression"),
    (As(Throw), "throw_statement throw_expression"),
    (As(Break), "break_statement"),
];

const PYTHON: Table = &[
    (Rule::Skip, "import_from_statement type pass_statement line_continuation"),
    (Rule::Member, "attribute dotted_name"),
    (Rule::Index, "subscript"),
    (Rule::Entry, "keyword_argument"),
    (Rule::First, "case_pattern typed_parameter default_parameter typed_default_parameter"),
    (Rule::First, "decorator"),
    (Rule::Either, "union_pattern"),
    (Rule::Unpack, "class_pattern"),
    (Rule::Guard, "if_clause"),
    (Rule::Binding, "case_clause"),
    (Rule::Tuple, "list_pattern"),
    (Rule::Operator, "boolean_operator comparison_operator not_operator binary_operator"),
    (As(List), "list set dictionary tuple"),
    (As(Spread), "list_splat dictionary_splat"),
    (As(Define), "assignment"),
    (As(Assign), "augmented_assignment delete_statement"),
    (As(Class), "class_definition"),
    (As(Block), "module decorated_definition"),
    (As(If), "elif_clause"),
    (As(Match), "match_statement"),
    (As(Loop), "list_comprehension set_comprehension dictionary_comprehension"),
    (As(Loop), "generator_expression"),
    (As(Throw), "raise_statement"),
];

const TYPESCRIPT: Table = &[
    (Rule::Skip, "type_annotation type_alias_declaration interface_declaration decorator"),
    (Rule::Skip, "accessibility_modifier optional_chain class_heritage"),
    (Atom(Name), "property_identifier private_property_identifier"),
    (Rule::Quoted, "template_string"),
    (Rule::Member, "member_expression"),
    (Rule::Index, "subscript_expression"),
    (Rule::New, "new_expression"),
    (Rule::First, "as_expression satisfies_expression non_null_expression"),
    (Rule::First, "computed_property_name required_parameter optional_parameter"),
    (Rule::Last, "type_assertion"),
    (Rule::Variants, "enum_body"),
    (As(Variant), "enum_assignment"),
    (As(List), "object"),
    (As(Define), "public_field_definition"),
    (As(Function), "arrow_function function_expression method_definition"),
    (As(Class), "abstract_class_declaration internal_module"),
    (As(Block), "program statement_block lexical_declaration variable_declaration"),
    (As(Block), "export_statement"),
    (As(Case), "switch_case switch_default"),
    (As(Loop), "for_in_statement"),
];

const GO: Table = &[
    (Rule::Skip, "package_clause type_declaration map_type slice_type array_type struct_type"),
    (Atom(Name), "package_identifier"),
    (Atom(Number), "int_literal iota"),
    (Rule::Quoted, "interpreted_string_literal"),
    (Rule::Member, "selector_expression qualified_type"),
    (Rule::Index, "index_expression"),
    (Rule::New, "composite_literal"),
    (Rule::Entry, "keyed_element"),
    (Rule::First, "literal_element generic_type"),
    (Rule::Last, "type_conversion_expression"),
    (As(List), "literal_value"),
    (As(Spread), "variadic_argument"),
    (As(Define), "var_spec short_var_declaration"),
    (As(Assign), "assignment_statement"),
    (As(Variant), "const_spec"),
    (As(Enum), "const_declaration"),
    (As(Function), "func_literal"),
    (As(Block), "source_file statement_list var_declaration var_spec_list"),
    (As(Match), "expression_switch_statement"),
    (As(Arm), "expression_case default_case"),
    (Atom(Loop), "fallthrough_statement goto_statement"),
];

const JAVA: Table = &[
    (Rule::Skip, "package_declaration class_literal dimensions throws superclass"),
    (Rule::Skip, "super_interfaces array_type"),
    (Atom(Number), "decimal_integer_literal"),
    (Rule::Member, "field_access scoped_type_identifier"),
    (Rule::Index, "array_access"),
    (Rule::Call, "method_invocation"),
    (Rule::New, "array_creation_expression"),
    (Rule::First, "generic_type"),
    (Rule::Last, "cast_expression formal_parameter"),
    (Rule::Either, "switch_label"),
    (Rule::Guard, "guard"),
    (As(List), "array_initializer"),
    (As(Variant), "enum_constant"),
    (As(Function), "static_initializer"),
    (As(Block), "program enum_body enum_body_declarations interface_body constructor_body"),
    (As(Block), "field_declaration constant_declaration local_variable_declaration"),
    (As(Arm), "switch_rule"),
    (As(Case), "switch_block_statement_group"),
    (As(Loop), "enhanced_for_statement"),
    (As(Break), "yield_statement"),
];

const RUST: Table = &[
    (Rule::Skip, "use_declaration inner_attribute_item visibility_modifier mutable_specifier"),
    (Rule::Skip, "function_modifiers struct_item type_item where_clause macro_definition"),
    (Rule::Skip, "attribute_item lifetime"),
    (Atom(Name), "boolean_literal crate super"),
    (Rule::Member, "field_expression scoped_identifier scoped_type_identifier"),
    (Rule::Index, "index_expression"),
    (Rule::New, "struct_expression"),
    (Rule::Macro, "macro_invocation"),
    (Rule::Entry, "field_initializer"),
    (Rule::First, "generic_type generic_function try_expression type_cast_expression"),
    (Rule::First, "parameter"),
    (Rule::Last, "reference_expression reference_pattern captured_pattern self_parameter"),
    (Rule::Either, "or_pattern"),
    (Rule::Unpack, "tuple_struct_pattern struct_pattern"),
    (Rule::Guarded, "match_pattern"),
    (Rule::Binding, "match_arm"),
    (Rule::Operator, "let_condition"),
    (As(List), "array_expression field_initializer_list unit_expression token_tree"),
    (As(Spread), "base_field_initializer"),
    (As(Define), "const_item static_item let_declaration"),
    (As(Assign), "compound_assignment_expr"),
    (As(Parameters), "closure_parameters"),
    (As(Function), "function_item closure_expression"),
    (As(Class), "impl_item trait_item mod_item"),
    (As(Enum), "enum_item"),
    (As(Variant), "enum_variant"),
    (As(Block), "source_file enum_variant_list match_block"),
    (As(Loop), "for_expression while_expression loop_expression"),
];

const C_SHARP: Table = &[
    (Rule::Skip, "using_directive attribute_list base_list type_argument_list array_type"),
    (Rule::Skip, "preproc_region preproc_endregion preproc_nullable preproc_pragma implicit_type"),
    (Atom(Name), "boolean_literal"),
    (Atom(Any), "discard"),
    (Rule::Quoted, "verbatim_string_literal"),
    (Rule::Member, "member_access_expression qualified_name"),
    (Rule::Index, "element_access_expression"),
    (Rule::Call, "invocation_expression"),
    (Rule::New, "implicit_object_creation_expression array_creation_expression"),
    (Rule::First, "generic_name constant_pattern parenthesized_pattern recursive_pattern"),
    (Rule::First, "collection_element expression_element arrow_expression_clause parameter"),
    (Rule::First, "implicit_array_creation_expression global_statement declaration_pattern"),
    (Rule::First, "type_pattern"),
    (Rule::Last, "cast_expression subpattern"),
    (Rule::Tuple, "positional_pattern_clause element_binding_expression bracketed_argument_list"),
    (Rule::Either, "or_pattern"),
    (Rule::Guard, "when_clause"),
    (Rule::Binding, "switch_expression_arm"),
    (Rule::Operator, "is_pattern_expression negated_pattern prefix_unary_expression"),
    (As(List), "initializer_expression collection_expression"),
    (As(Define), "property_declaration"),
    (As(Variant), "enum_member_declaration"),
    (As(Function), "local_function_statement accessor_declaration"),
    (As(Class), "struct_declaration"),
    (As(Block), "compilation_unit namespace_declaration field_declaration accessor_list"),
    (As(Block), "variable_declaration local_declaration_statement enum_member_declaration_list"),
    (As(Case), "switch_section"),
    (Atom(Loop), "goto_statement"),
];

const KOTLIN: Table = &[
    (Rule::Skip, "package_header import primary_constructor delegation_specifiers"),
    (Atom(Name), "this_expression"),
    (Atom(Number), "number_literal"),
    (Rule::Member, "navigation_expression user_type"),
    (Rule::Index, "index_expression"),
    (Rule::Entry, "value_argument"),
    (Rule::First, "variable_declaration parameter function_body annotated_lambda when_subject"),
    (Rule::First, "property_delegate as_expression type_test range_test"),
    (Rule::Operator, "infix_expression in_expression is_expression"),
    (As(Arguments), "value_arguments"),
    (As(Parameters), "function_value_parameters"),
    (As(Spread), "spread_expression"),
    (As(Define), "property_declaration"),
    (As(Assign), "assignment"),
    (As(Variant), "enum_entry"),
    (As(Function), "lambda_literal getter anonymous_initializer"),
    (As(Class), "object_declaration"),
    (As(Block), "source_file enum_class_body companion_object"),
    (As(Match), "when_expression"),
    (As(Arm), "when_entry"),
];

const RUBY: Table = &[
    (Rule::Skip, "superclass"),
    (Atom(Name), "constant instance_variable class_variable"),
    (Atom(String), "simple_symbol hash_key_symbol bare_symbol bare_string"),
    (Rule::Quoted, "delimited_symbol"),
    (Rule::Member, "scope_resolution"),
    (Rule::Index, "element_reference"),
    (Rule::First, "pattern parenthesized_statements optional_parameter keyword_parameter"),
    (Rule::Operator, "binary unary"),
    (Rule::Ternary, "conditional"),
    (As(List), "hash symbol_array string_array"),
    (As(Spread), "splat_argument hash_splat_argument"),
    (As(Parameters), "method_parameters block_parameters"),
    (As(Define), "assignment"),
    (As(Assign), "operator_assignment"),
    (As(Function), "method singleton_method block do_block"),
    (As(Class), "module"),
    (As(Block), "program body_statement block_body then else"),
    (As(If), "if elsif unless if_modifier unless_modifier"),
    (As(Match), "case"),
    (As(Arm), "when"),
    (As(Loop), "for while until"),
    (As(Return), "return"),
];

const PHP: Table = &[
    (Rule::Skip, "php_tag namespace_use_declaration declare_statement attribute_list"),
    (Rule::Skip, "visibility_modifier static_modifier final_modifier readonly_modifier"),
    (Rule::Skip, "base_clause class_interface_clause primitive_type use_declaration"),
    (Atom(Name), "name variable_name relative_scope boolean"),
    (Rule::Quoted, "encapsed_string"),
    (Rule::Member, "member_access_expression class_constant_access_expression"),
    (Rule::Member, "scoped_property_access_expression"),
    (Rule::Index, "subscript_expression"),
    (Rule::Call, "function_call_expression member_call_expression scoped_call_expression"),
    (Rule::Entry, "array_element_initializer"),
    (Rule::First, "simple_parameter"),
    (Rule::Last, "qualified_name"),
    (Rule::Either, "match_condition_list"),
    (Rule::Operator, "unary_op_expression"),
    (As(List), "array_creation_expression"),
    (As(Spread), "variadic_unpacking"),
    (As(Define), "const_element property_element assignment_expression"),
    (As(Define), "static_variable_declaration"),
    (As(Assign), "unset_statement"),
    (As(Variant), "enum_case"),
    (As(Function), "anonymous_function arrow_function"),
    (As(Class), "trait_declaration"),
    (As(Block), "program compound_statement enum_declaration_list match_block"),
    (As(Block), "const_declaration property_declaration function_static_declaration"),
    (As(If), "else_if_clause"),
    (As(Arm), "match_conditional_expression match_default_expression"),
    (As(Case), "case_statement default_statement"),
];

/// The grammar of a language, and its rule for each kind of node. Data has neither.
pub fn of(language: Language) -> Option<(tree_sitter::Language, Vec<Rule>)> {
    let (grammar, table) = match language {
        Language::Python => (tree_sitter_python::LANGUAGE, PYTHON),
        Language::TypeScript => (tree_sitter_typescript::LANGUAGE_TYPESCRIPT, TYPESCRIPT),
        Language::JavaScript => (tree_sitter_typescript::LANGUAGE_TSX, TYPESCRIPT),
        Language::Go => (tree_sitter_go::LANGUAGE, GO),
        Language::Java => (tree_sitter_java::LANGUAGE, JAVA),
        Language::Rust => (tree_sitter_rust::LANGUAGE, RUST),
        Language::CSharp => (tree_sitter_c_sharp::LANGUAGE, C_SHARP),
        Language::Kotlin => (tree_sitter_kotlin_ng::LANGUAGE, KOTLIN),
        Language::Ruby => (tree_sitter_ruby::LANGUAGE, RUBY),
        Language::Php => (tree_sitter_php::LANGUAGE_PHP, PHP),
        Language::Json | Language::Yaml => return None,
    };
    let grammar = tree_sitter::Language::from(grammar);
    let rows = COMMON.iter().chain(table);
    let kinds = rows.flat_map(|(rule, kinds)| kinds.split(' ').map(move |kind| (kind, *rule)));
    let kinds = rustc_hash::FxHashMap::from_iter(kinds);
    let rule = |id: usize| kinds.get(grammar.node_kind_for_id(id as u16)?).copied();
    let rules = (0..grammar.node_kind_count()).map(|id| rule(id).unwrap_or(As(Other))).collect();
    Some((grammar, rules))
}
