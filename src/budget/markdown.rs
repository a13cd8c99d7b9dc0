//! Finds the sections and blocks of Markdown, by CommonMark's rules with GitHub's tables.

use super::outline::{BLOCK, BOUND, Heading, LINE, Outline, Row, rows};
use crate::{Result, reserve::TryGrow};
use alloc::vec::Vec;

/// List items that are nested deeper count as text.
const MAX_DEPTH: usize = 16;

/// Besides fences, the blocks whose content is not Markdown: how each starts, and how it ends.
const RAW_HTML: [(&str, &str); 4] =
    [("<!--", "-->"), ("<pre", "</pre>"), ("<script", "</script>"), ("<style", "</style>")];

/// What the last line was part of.
#[derive(Clone, Copy, PartialEq)]
enum Block<'a> {
    /// One that has ended.
    Closed,
    /// A heading or front matter, which stays with what follows it.
    Heading,
    /// It starts at this line of the outline.
    Paragraph(usize),
    /// A table, or indented code.
    Rows,
    /// It ends with a line of only these marks or more, or with the quotation that it is in.
    Fence { marks: &'a str, is_quoted: bool },
    /// It ends with a line that holds this.
    Html(&'a str),
}

pub(super) fn outline(text: &str) -> Result<Outline> {
    let mut reader =
        Reader { text, outline: Outline::default(), items: Vec::new(), block: Block::Closed };
    // A quotation's `>` counts as indentation, so the blocks within it are found too.
    for row in rows(text, b" \t>") {
        if !reader.read_raw(&row)? {
            reader.read(&row)?;
        }
    }
    Ok(reader.outline)
}

struct Reader<'a> {
    text: &'a str,
    outline: Outline,
    /// For each open list item, the column of its content.
    items: Vec<usize>,
    block: Block<'a>,
}

impl<'a> Reader<'a> {
    /// The column of the innermost list item's content.
    fn column(&self) -> usize {
        self.items.last().copied().unwrap_or(0)
    }

    /// Takes `row` if it continues a fence or raw HTML.
    fn read_raw(&mut self, row: &Row) -> Result<bool> {
        let closes = match self.block {
            _ if row.indent < self.column() => return Ok(false),
            Block::Fence { is_quoted, .. } if is_quoted != row.margin.contains('>') => {
                if is_quoted {
                    return Ok(false);
                }
                false
            }
            Block::Fence { marks, is_quoted } => {
                let is_all_marks = run(row.content, marks.as_bytes()[0]) == row.content.len();
                let is_in_reach = is_quoted || row.indent < self.column() + 4;
                is_all_marks && is_in_reach && row.content.len() >= marks.len()
            }
            Block::Html(end) => row.content.contains(end),
            _ => return Ok(false),
        };
        let follows_opening = self.outline.lines.last().is_some_and(|line| line.is_prose);
        let rank =
            if closes || follows_opening { BOUND } else { LINE - u8::from(row.gap.is_some()) };
        if closes {
            self.block = if row.content == "---" { Block::Heading } else { Block::Closed };
        }
        self.outline.push(row, rank, false).map(|()| true)
    }

    fn read(&mut self, row: &Row<'a>) -> Result<()> {
        let follows_heading = self.block == Block::Heading;
        let last = if row.gap.is_some() { Block::Closed } else { self.block };
        let (mut content, mut column) = (row.content, row.indent);
        let depth = self.items.iter().take_while(|&&item| item <= column).count();
        let is_quoted = row.margin.contains('>');
        let is_indented = !is_quoted && column >= self.items[..depth].last().unwrap_or(&0) + 4;
        let is_section = depth == 0 && !is_quoted;

        if let Block::Paragraph(first) = last
            && depth == self.items.len()
            && !is_indented
        {
            let mut underlines = (1..).zip(*b"=-");
            if let Some((level, _)) = underlines.find(|u| run(content, u.1) == content.len())
                && is_section
            {
                let line = &mut self.outline.lines[first];
                let at = line.at as usize;
                let rank = if line.rank == BOUND { BOUND } else { level };
                self.outline.lines[first..].iter_mut().for_each(|line| line.rank = BOUND);
                self.outline.lines[first].rank = rank;
                self.add_heading(at, level, self.text[at..row.at].trim_start_matches('\u{FEFF}'))?;
                return self.outline.push(row, BOUND, true);
            }
            if content.contains('|') && consists_of(content, b"|-: \t") {
                // The line above is a table's header, though it may follow a paragraph directly.
                let header = self.outline.lines.last_mut().filter(|line| line.rank == LINE);
                header.into_iter().for_each(|line| line.rank = BLOCK + depth as u8);
                self.block = Block::Rows;
                return self.outline.push(row, BOUND, false);
            }
        }

        let is_rule = content.len() >= 3
            && [b"- ", b"* ", b"_ "].iter().any(|marks| consists_of(content, *marks));
        let is_item = !is_indented && !is_rule && item_marker(content).is_some();
        let level = run(content, b'#');
        let is_heading = !is_indented && level <= 6 && level > 0 && ends_marker(content, level);
        let is_text =
            is_indented || !(is_rule || is_item || is_heading || raw(content, false).is_some());
        if is_text && matches!(last, Block::Paragraph(_) | Block::Rows) {
            return self.outline.push(row, LINE, last != Block::Rows);
        }

        self.items.truncate(depth);
        while let Some(width) =
            item_marker(content).filter(|_| is_item && self.items.len() < MAX_DEPTH)
        {
            (content, column) = (&content[width..], column + width);
            self.items.push(column);
        }
        // A rule ends the block before it, and does not start one.
        let mut rank = if is_rule { LINE } else { BLOCK + depth as u8 };
        self.block = match raw(content, is_quoted) {
            _ if is_indented => Block::Rows,
            Some(block) => block,
            None if row.at == 0 && content == "---" && self.text[3..].contains("\n---") => {
                // Front matter.
                Block::Fence { marks: content, is_quoted }
            }
            None if is_rule || is_heading => Block::Closed,
            None => Block::Paragraph(self.outline.lines.len() + usize::from(row.gap.is_some())),
        };
        if is_heading && is_section {
            let title = &content[level..];
            let open = title.trim_end_matches('#');
            rank = level as u8;
            self.add_heading(row.at, rank, if open.ends_with([' ', '\t']) { open } else { title })?;
        }
        self.outline.push(row, if follows_heading { BOUND } else { rank }, !is_heading)
    }

    fn add_heading(&mut self, at: usize, level: u8, title: &str) -> Result<()> {
        let title = title.trim_ascii();
        let start = title.as_ptr().addr() - self.text.as_ptr().addr();
        self.block = Block::Heading;
        self.outline.headings.try_push(Heading { at, level, title: start..start + title.len() })
    }
}

/// The fence or raw HTML that `content` opens.
fn raw(content: &str, is_quoted: bool) -> Option<Block<'_>> {
    let (marks, rest) = content.split_at(run(content, b'`').max(run(content, b'~')));
    if marks.len() >= 3 && (marks.starts_with('~') || !rest.contains('`')) {
        return Some(Block::Fence { marks, is_quoted });
    }
    let &(_, end) = RAW_HTML.iter().find(|(start, _)| content.starts_with(start))?;
    Some(if content.contains(end) { Block::Closed } else { Block::Html(end) })
}

/// The width of the `- ` or `12. ` that starts a list item, with the spaces after it.
fn item_marker(content: &str) -> Option<usize> {
    let digits = content.bytes().take(9).take_while(u8::is_ascii_digit).count();
    let marks: &[u8] = if digits == 0 { b"-+*" } else { b".)" };
    let is_marker =
        marks.contains(content.as_bytes().get(digits)?) && ends_marker(content, digits + 1);
    is_marker.then(|| content.len() - content[digits + 1..].trim_ascii_start().len())
}

fn ends_marker(content: &str, at: usize) -> bool {
    content.as_bytes().get(at).is_none_or(u8::is_ascii_whitespace)
}

/// How many times `content` starts with `mark`.
fn run(content: &str, mark: u8) -> usize {
    content.bytes().take_while(|&byte| byte == mark).count()
}

fn consists_of(content: &str, marks: &[u8]) -> bool {
    content.bytes().all(|byte| marks.contains(&byte))
}
