//! Syntax that the parser takes, but Node 24 doesn't.

use oxc_ast::ast::*;
use oxc_ast_visit::Visit;
use oxc_span::Span;

use super::{Mention, mention};

struct Unsupported(Option<Mention>);

pub fn first_unsupported(program: &Program<'_>) -> Option<Mention> {
    let mut found = Unsupported(None);
    found.visit_program(program);
    found.0
}

impl Unsupported {
    fn reject(&mut self, message: &str, span: Span) {
        self.0.get_or_insert_with(|| mention(message, span));
    }
}

impl<'a> Visit<'a> for Unsupported {
    fn visit_import_declaration(&mut self, import: &ImportDeclaration<'a>) {
        if import.phase == Some(ImportPhase::Defer) {
            self.reject("Node 24 has no `import defer`", import.span);
        }
        import.with_clause.iter().for_each(|clause| self.visit_with_clause(clause));
    }

    fn visit_with_clause(&mut self, clause: &WithClause<'a>) {
        if clause.keyword == WithClauseKeyword::Assert {
            self.reject("Node 24 has no `assert` on imports; write `with`", clause.span);
        }
    }

    fn visit_decorator(&mut self, decorator: &Decorator<'a>) {
        self.reject("Node 24 has no decorators", decorator.span);
    }

    fn visit_accessor_property(&mut self, property: &AccessorProperty<'a>) {
        self.reject("Node 24 has no `accessor` fields", property.span);
    }

    fn visit_ts_enum_declaration(&mut self, declaration: &TSEnumDeclaration<'a>) {
        if !declaration.declare {
            self.reject("Node strips types, but can't run an `enum`", declaration.id.span);
        }
    }
}
