//! The constant paths that a file joins to its own place, to read a file or to start a worker.

use oxc_ast::ast::*;
use oxc_ast_visit::{Visit, walk};
use oxc_span::Span;

use super::uses::constant_text;
use super::{Mention, mention};

struct OwnPaths(Vec<Mention>);

pub fn collect(program: &Program<'_>) -> Vec<Mention> {
    let mut found = OwnPaths(Vec::new());
    found.visit_program(program);
    found.0
}

/// `import.meta.NAME`, or a variable of one of these names. A bundler may have put a number after it.
fn is_own(expression: &Expression<'_>, name: &str, variables: &[&str]) -> bool {
    match expression {
        Expression::StaticMemberExpression(member) => {
            matches!(member.object, Expression::ImportMeta(_)) && member.property.name == name
        }
        Expression::Identifier(own) => variables.contains(&own.name.trim_end_matches(char::is_numeric)),
        _ => false,
    }
}

// The build that we scaffold writes `__ownFolder` and `__ownUrl`.
fn is_own_folder(expression: &Expression<'_>) -> bool {
    is_own(expression, "dirname", &["__dirname", "__ownFolder"])
}

fn is_own_url(expression: &Expression<'_>) -> bool {
    is_own(expression, "url", &["__ownUrl"])
}

impl OwnPaths {
    fn add(&mut self, parts: &[Argument<'_>], span: Span) {
        let parts: Option<Vec<&str>> =
            parts.iter().map(|part| constant_text(part.as_expression()?)).collect();
        self.0.extend(parts.map(|parts| mention(&parts.join("/"), span)));
    }
}

impl<'a> Visit<'a> for OwnPaths {
    fn visit_new_expression(&mut self, new: &NewExpression<'a>) {
        if let [_, base] = &new.arguments[..]
            && new.callee.is_specific_id("URL")
            && base.as_expression().is_some_and(is_own_url)
        {
            self.add(&new.arguments[..1], new.span);
        }
        walk::walk_new_expression(self, new);
    }

    fn visit_call_expression(&mut self, call: &CallExpression<'a>) {
        if let [folder, parts @ ..] = &call.arguments[..]
            && folder.as_expression().is_some_and(is_own_folder)
        {
            self.add(parts, call.span);
        }
        walk::walk_call_expression(self, call);
    }

    fn visit_binary_expression(&mut self, binary: &BinaryExpression<'a>) {
        if is_own_folder(&binary.left) {
            self.0.extend(constant_text(&binary.right).map(|path| mention(path, binary.span)));
        }
        walk::walk_binary_expression(self, binary);
    }
}
