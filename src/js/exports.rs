//! What a file exports, as far as its text proves. Any doubt makes a value `Unknown`.

use std::collections::{BTreeMap, HashMap};

use oxc_ast::ast::*;
use oxc_ast_visit::{Visit, walk};
use oxc_semantic::{ScopeFlags, Scoping};
use oxc_syntax::module_record::{ExportEntry, ExportExportName, ExportImportName, ModuleRecord};

use super::uses::{constant_text, symbol_of};
use super::{Facts, Format, Value};

/// Enough for `export default { activate }`, with a variable or two between.
const DEEPEST_VALUE: usize = 6;

pub fn collect<'a>(program: &Program<'a>, record: &ModuleRecord<'a>, scoping: &Scoping, facts: &mut Facts) {
    let values = Values::new(program, scoping);
    if facts.format == Format::CommonJs {
        let mut found = CommonJs {
            values,
            replacements: Vec::new(),
            properties: BTreeMap::new(),
            is_open: false,
            is_set_in_function: false,
            function_depth: 0,
            arrow_depth: 0,
        };
        program.body.iter().for_each(|statement| found.take_statement(statement));
        facts.exports.insert("default".to_owned(), found.into_value());
        return;
    }
    let specifier =
        |entry: &ExportEntry<'_>| entry.module_request.as_ref().map(|request| request.name.to_string());
    facts.star_exports = record.star_export_entries.iter().filter_map(specifier).collect();
    for entry in record.local_export_entries.iter().chain(&record.indirect_export_entries) {
        let ExportExportName::Name(name) = &entry.export_name else { continue };
        let value = match (specifier(entry), &entry.import_name, entry.local_name.name()) {
            (Some(specifier), ExportImportName::All, _) => Value::Imported { specifier, name: None },
            // For `import x from …; export { x }` the record has the local name, not `default`.
            (Some(specifier), ExportImportName::Name(name), _)
                if !values.declared.contains_key(name.name.as_str()) =>
            {
                Value::Imported { specifier, name: Some(name.name.to_string()) }
            }
            (None, _, Some(local)) => values.variable(&local, 0),
            _ => Value::Unknown,
        };
        facts.exports.insert(name.name.to_string(), value);
    }
    for statement in &program.body {
        if let Statement::ExportDefaultDeclaration(export) = statement {
            let value = match &export.declaration {
                ExportDefaultDeclarationKind::ClassDeclaration(_) => Value::Class,
                other => other.as_expression().map_or(Value::Unknown, |expression| values.of(expression, 0)),
            };
            facts.exports.insert("default".to_owned(), value);
        }
    }
}

enum Declared<'p, 'a> {
    Class,
    DefaultImport,
    Variable(&'p Expression<'a>),
}

struct Values<'p, 'a> {
    scoping: &'p Scoping,
    /// The top-level names.
    declared: HashMap<&'a str, Declared<'p, 'a>>,
}

impl<'p, 'a> Values<'p, 'a> {
    fn new(program: &'p Program<'a>, scoping: &'p Scoping) -> Self {
        let mut declared = HashMap::new();
        for statement in &program.body {
            let declaration = match statement {
                Statement::ExportDeclaration(export) => Some(&export.declaration),
                other => other.as_declaration(),
            };
            match (declaration, statement) {
                (Some(Declaration::ClassDeclaration(class)), _) => {
                    declared.extend(class.id.as_ref().map(|id| (id.name.as_str(), Declared::Class)));
                }
                (Some(Declaration::VariableDeclaration(variables)), _) => {
                    declared.extend(variables.declarations.iter().filter_map(|variable| {
                        let BindingPattern::BindingIdentifier(id) = &variable.id else { return None };
                        Some((id.name.as_str(), Declared::Variable(variable.init.as_ref()?)))
                    }));
                }
                (_, Statement::ImportDeclaration(import)) => {
                    let defaults = import.specifiers.iter().flatten();
                    let defaults = defaults
                        .filter(|one| matches!(one, ImportDeclarationSpecifier::ImportDefaultSpecifier(_)));
                    declared.extend(defaults.map(|one| (one.local().name.as_str(), Declared::DefaultImport)));
                }
                _ => {}
            }
        }
        Self { scoping, declared }
    }

    fn variable(&self, name: &str, depth: usize) -> Value {
        let Some(symbol) = self.scoping.get_root_binding(name.into()) else { return Value::Unknown };
        if self.scoping.symbol_is_mutated(symbol) || !self.scoping.symbol_redeclarations(symbol).is_empty() {
            return Value::Unknown;
        }
        // Any use but the export itself may add a property.
        let is_used_elsewhere = self.scoping.get_resolved_reference_ids(symbol).len() > 1;
        match self.declared.get(name) {
            Some(Declared::Class) => Value::Class,
            Some(Declared::Variable(value)) if !is_used_elsewhere => self.of(value, depth + 1),
            _ => Value::Unknown,
        }
    }

    fn of(&self, expression: &Expression<'a>, depth: usize) -> Value {
        match expression {
            _ if depth > DEEPEST_VALUE => Value::Unknown,
            Expression::Identifier(name)
                if symbol_of(self.scoping, name) == self.scoping.get_root_binding(name.name) =>
            {
                self.variable(&name.name, depth)
            }
            Expression::ClassExpression(_) => Value::Class,
            Expression::ObjectExpression(object) => {
                let property = |property: &ObjectPropertyKind<'a>| {
                    let ObjectPropertyKind::ObjectProperty(property) = property else { return None };
                    let key = property.key.static_name().filter(|key| key != "__proto__")?;
                    // Only `activate` matters, and evaluating every property could take exponential time.
                    let value =
                        if key == "activate" { self.of(&property.value, depth + 1) } else { Value::Unknown };
                    Some((key.into_owned(), value))
                };
                object
                    .properties
                    .iter()
                    .map(property)
                    .collect::<Option<_>>()
                    .map_or(Value::Unknown, Value::Object)
            }
            Expression::CallExpression(call) if call.callee.is_specific_id("require") => {
                let specifier =
                    call.arguments.first().and_then(Argument::as_expression).and_then(constant_text);
                specifier.map_or(Value::Unknown, |specifier| Value::Imported {
                    specifier: specifier.to_owned(),
                    name: None,
                })
            }
            Expression::ArrayExpression(_) | Expression::TemplateLiteral(_) => Value::Data,
            other if other.is_literal() => Value::Data,
            _ => Value::Unknown,
        }
    }
}

struct CommonJs<'p, 'a> {
    values: Values<'p, 'a>,
    /// Each value assigned to `module.exports`.
    replacements: Vec<Value>,
    properties: BTreeMap<String, Value>,
    /// The exports are handed to code that may add to them.
    is_open: bool,
    is_set_in_function: bool,
    function_depth: usize,
    /// Counted apart, since an arrow function keeps the `this` around it.
    arrow_depth: usize,
}

impl<'a> CommonJs<'_, 'a> {
    fn is_global(&self, expression: &Expression<'a>, wanted: &str) -> bool {
        matches!(expression, Expression::Identifier(name) if name.name == wanted && symbol_of(self.values.scoping, name).is_none())
    }

    fn is_module_exports(&self, member: &MemberExpression<'a>) -> bool {
        self.is_global(member.object(), "module") && member.static_property_name() == Some("exports")
    }

    fn is_exports(&self, expression: &Expression<'a>) -> bool {
        self.is_global(expression, "exports")
            || expression.as_member_expression().is_some_and(|member| self.is_module_exports(member))
    }

    fn take_statement(&mut self, statement: &Statement<'a>) {
        let assigned = match statement {
            Statement::ExpressionStatement(own)
                if let Expression::AssignmentExpression(own) = &own.expression =>
            {
                own.left
                    .as_member_expression()
                    .filter(|_| matches!(own.right, Expression::ObjectExpression(_)))
            }
            _ => None,
        };
        // A new object drops what was set before, unless a function sets it, which may run later.
        if assigned.is_some_and(|member| self.is_module_exports(member)) && !self.is_set_in_function {
            self.properties.clear();
        }
        self.visit_statement(statement);
    }

    fn set(&mut self, name: &str) {
        self.properties.insert(name.to_owned(), Value::Unknown);
        self.is_set_in_function |= self.function_depth + self.arrow_depth > 0;
    }

    fn into_value(mut self) -> Value {
        match (self.replacements.pop(), self.is_open || !self.replacements.is_empty()) {
            (None, false) => Value::Object(self.properties),
            (Some(Value::Object(mut own)), false) => {
                own.extend(self.properties);
                Value::Object(own)
            }
            (Some(value), false) if self.properties.is_empty() => value,
            _ => Value::Unknown,
        }
    }
}

impl<'a> Visit<'a> for CommonJs<'_, 'a> {
    fn visit_assignment_expression(&mut self, assignment: &AssignmentExpression<'a>) {
        match assignment.left.as_member_expression() {
            Some(member) if self.is_module_exports(member) => {
                self.replacements.push(self.values.of(&assignment.right, 0))
            }
            Some(member)
                if self.is_exports(member.object())
                    && let Some(name) = member.static_property_name() =>
            {
                self.set(name)
            }
            // This only makes the variable point elsewhere.
            None if assignment.left.get_identifier_name() == Some("exports")
                && matches!(assignment.right, Expression::ObjectExpression(_)) => {}
            _ => return walk::walk_assignment_expression(self, assignment),
        }
        self.visit_expression(&assignment.right);
    }

    fn visit_call_expression(&mut self, call: &CallExpression<'a>) {
        let argument = |index: usize| call.arguments.get(index).and_then(Argument::as_expression);
        if call.callee.is_specific_member_access("Object", "defineProperty")
            && argument(0).is_some_and(|target| self.is_exports(target))
            && let Some(name) = argument(1).and_then(constant_text)
        {
            self.set(name);
        } else {
            walk::walk_call_expression(self, call);
        }
    }

    fn visit_static_member_expression(&mut self, member: &StaticMemberExpression<'a>) {
        // Reading one export changes none.
        if !self.is_exports(&member.object) {
            walk::walk_static_member_expression(self, member);
        }
    }

    fn visit_variable_declarator(&mut self, declarator: &VariableDeclarator<'a>) {
        // tsc's helpers start with `var __x = this && this.__x`.
        if !declarator.id.get_binding_identifier().is_some_and(|id| id.name.starts_with("__")) {
            walk::walk_variable_declarator(self, declarator);
        }
    }

    fn visit_identifier_reference(&mut self, name: &IdentifierReference<'a>) {
        self.is_open |= matches!(name.name.as_str(), "module" | "exports" | "eval");
    }

    fn visit_this_expression(&mut self, _: &ThisExpression) {
        self.is_open |= self.function_depth == 0;
    }

    fn visit_arrow_function_expression(&mut self, arrow: &ArrowFunctionExpression<'a>) {
        self.arrow_depth += 1;
        walk::walk_arrow_function_expression(self, arrow);
        self.arrow_depth -= 1;
    }

    fn visit_function(&mut self, function: &Function<'a>, flags: ScopeFlags) {
        self.function_depth += 1;
        walk::walk_function(self, function, flags);
        self.function_depth -= 1;
    }
}
