//! One version's section of a CHANGELOG.md.

use super::entry::Changelog;

/// The level and the text of each line that is a heading.
fn headings<'t>(lines: &[&'t str]) -> Vec<Option<(usize, &'t str)>> {
    let mut is_in_code = false;
    let heading = |(index, line): (usize, &&'t str)| {
        is_in_code ^= line.trim_start().starts_with("```") || line.trim_start().starts_with("~~~");
        let title = line.trim_start_matches('#');
        let is_underlined_by = |mark| {
            lines
                .get(index + 1)
                .map(|next| next.trim())
                .is_some_and(|next| next.len() >= 3 && next.chars().all(|c| c == mark))
        };
        match line.len() - title.len() {
            _ if is_in_code || line.trim().is_empty() => None,
            level @ 1.. if title.starts_with([' ', '\t']) => Some((level, title)),
            _ if is_underlined_by('=') => Some((1, *line)),
            _ if is_underlined_by('-') && !line.starts_with(['-', '*']) => Some((2, *line)),
            _ => None,
        }
    };
    lines.iter().enumerate().map(heading).collect()
}

/// The first word that looks like a version. A link later in the heading may name other versions.
fn version_in(title: &str) -> Option<&str> {
    let words = title
        .split(|c: char| !c.is_ascii_alphanumeric() && !".-+".contains(c))
        .map(|word| word.trim_start_matches(['v', 'V']).trim_end_matches('.'));
    words.into_iter().find(|word| crate::manifest::vocabulary::semver(word).is_some())
}

pub fn section(text: &str, version: &str) -> Option<Changelog> {
    let lines: Vec<&str> = text.lines().collect();
    let headings = headings(&lines);
    let (start, level) = headings.iter().enumerate().find_map(|(index, heading)| {
        heading
            .filter(|(_, title)| version_in(title) == Some(version))
            .map(|(level, _)| (index + 1 + usize::from(!lines[index].starts_with('#')), level))
    })?;
    let ends_section = |index: &usize| {
        headings[*index].is_some_and(|(own, title)| {
            own <= level
                || version_in(title)
                    .is_some_and(|other| title.trim_start_matches([' ', '[', 'v']).starts_with(other))
        })
    };
    let end = (start..lines.len()).find(ends_section).unwrap_or(lines.len());
    let is_link_definition = |line: &str| line.starts_with('[') && line.contains("]: ");
    let kept: Vec<usize> = (start..end).filter(|&index| !is_link_definition(lines[index])).collect();
    let first = kept.iter().find(|&&index| headings[index].is_none() && !lines[index].trim().is_empty())?;
    let summary = lines[*first].trim();
    let summary =
        ["- ", "* ", "+ "].iter().find_map(|bullet| summary.strip_prefix(bullet)).unwrap_or(summary);
    let body = kept.iter().map(|&index| lines[index]).collect::<Vec<_>>().join("\n");
    Some(Changelog { summary: summary.trim().to_owned(), body: body.trim().to_owned() })
}

#[cfg(test)]
mod tests {
    #[test]
    fn takes_exactly_the_section_of_the_version() {
        let text = "# Changes\n## [1.2.0-beta.1]\nBeta.\n## [1.2.0](compare/v1.1.0...v1.2.0) - 2026-01-02\n### Added\n- A tool.\n\
                    ```sh\n# no heading\n```\n\nv1.1.0\n------\nOlder.\n\n[1.2.0]: link\n";
        let found = |version| super::section(text, version).map(|found| (found.summary, found.body));
        assert_eq!(
            found("1.2.0"),
            Some(("A tool.".into(), "### Added\n- A tool.\n```sh\n# no heading\n```".into()))
        );
        assert_eq!(found("1.1.0"), Some(("Older.".into(), "Older.".into())));
        assert_eq!(found("2.0.0"), None);
    }
}
