//! Changing a recipe's text as little as a change of its values needs.
//!
//! A group is cut into its items, each with the comments before it and the rest of its line.
//! Items that stay are put together again from their own text.

use super::scalars::same_name;
use super::{Description, Kind, Value, stated};
use crate::syntax::{Form, Item, Node, Span, parse};

/// `old` must be what `text` says.
pub(crate) fn rewrite(text: &str, old: &Value, new: &Value) -> String {
    let tree = parse(text, &mut Vec::new()).expect("the text was read before");
    let newline = ["\r\n", "\r"].into_iter().find(|&ending| text.contains(ending)).unwrap_or("\n");
    let (writer, span) = (Writer { text, comments: &tree.comments, newline }, &tree.root.span);
    [&text[..span.start], &writer.value(&tree.root, old, new), &text[span.end..]].concat()
}

struct Writer<'a> {
    text: &'a str,
    comments: &'a [Span],
    newline: &'a str,
}

/// An item of the new group: which old one it stands for, and its text.
type Entry = (Option<usize>, String);

impl Writer<'_> {
    fn value(&self, node: &Node, old: &Value, new: &Value) -> String {
        if old == new {
            return self.text[node.span.clone()].to_owned();
        }
        let Form::Group { name, items } = &node.form else {
            return self.fresh(new, node.span.start);
        };
        let is_some = name.as_ref().is_some_and(|name| name.words() == Some("Some"));
        let is_bare = name.is_none() && items.iter().all(|item| item.key.is_none());
        let entries = match (old, new) {
            _ if is_some && *new != Value::None => vec![(Some(0), self.item(&items[0], old, new))],
            (Value::Record(was, old), Value::Record(is, new)) if was == is => {
                self.record(node, items, is, old, new)
            }
            (Value::List(old), Value::List(new)) | (Value::Tuple(old), Value::Tuple(new))
                if is_bare =>
            {
                let entry = |(from, new): (Option<usize>, _)| match from {
                    Some(at) => (from, self.item(&items[at], &old[at], new)),
                    None => (None, self.fresh(new, node.span.start)),
                };
                pair_up(old, new).into_iter().zip(new).map(entry).collect()
            }
            (Value::Named(old), Value::Named(new)) => self.named(node, items, old, new),
            // One item that was written without the brackets of its list.
            (Value::List(old), Value::List(new)) if !new.is_empty() && old.len() == 1 => {
                let text = |(from, new): (Option<_>, _)| match from {
                    Some(_) => self.value(node, &old[0], new),
                    None => self.fresh(new, node.span.start),
                };
                return format!(
                    "[{}]",
                    pair_up(old, new).into_iter().zip(new).map(text).collect::<Vec<_>>().join(", ")
                );
            }
            _ => return self.fresh(new, node.span.start),
        };
        self.group(node, items, entries)
    }

    fn fresh(&self, value: &Value, at: usize) -> String {
        let line = self.text[..at].rsplit(['\n', '\r']).next().unwrap_or_default();
        let indent = &line[..line.len() - line.trim_start().len()];
        value.to_string().replace('\n', &format!("{}{indent}", self.newline))
    }

    fn item(&self, item: &Item, old: &Value, new: &Value) -> String {
        self.text[start(item)..item.value.span.start].to_owned()
            + &self.value(&item.value, old, new)
    }

    fn record(
        &self,
        node: &Node,
        items: &[Item],
        description: &Description,
        old: &[Value],
        new: &[Value],
    ) -> Vec<Entry> {
        let (params, mut entries, mut written): (Vec<_>, _, _) =
            (description.params().collect(), vec![], vec![]);
        let one_for_both = |at: usize| match (&params[at].kind, &new[at]) {
            (Kind::PerAxis(_) | Kind::Optional(Kind::PerAxis(_)), Value::Tuple(pair))
                if pair[0] == pair[1] =>
            {
                &pair[0]
            }
            (_, value) => value,
        };
        for (index, item) in items.iter().enumerate() {
            let key = item.key.as_ref().and_then(Node::words).unwrap_or_default();
            let Some(at) = params.iter().position(|param| same_name(key, param.name)) else {
                continue;
            };
            written.push(at);
            let is_scalar = !matches!(item.value.form, Form::Group { .. });
            let turned_off =
                old[at] != new[at] && matches!(new[at], Value::None | Value::Flag(false));
            // What is turned off goes, unless a comment would go with it.
            if !turned_off
                || self.has_comment(
                    self.before(node, items, index).start..self.after(node, items, index).end,
                )
            {
                let value =
                    if is_scalar && old[at] != new[at] { one_for_both(at) } else { &new[at] };
                entries.push((Some(index), self.item(item, &old[at], value)));
            }
        }
        let wanted = stated(description, new);
        for (at, param) in params.iter().enumerate() {
            if !written.contains(&at)
                && old[at] != new[at]
                && wanted.iter().any(|(name, _)| *name == param.name)
            {
                let beside = items.last().map_or(node.span.start, start);
                entries.push((
                    None,
                    format!("{}: {}", param.name, self.fresh(one_for_both(at), beside)),
                ));
            }
        }
        entries
    }

    /// Names keep the order in which they were written. One that went is taken to be renamed.
    fn named(
        &self,
        node: &Node,
        items: &[Item],
        old: &[(String, Value)],
        new: &[(String, Value)],
    ) -> Vec<Entry> {
        let find =
            |list: &'_ [(String, Value)], name: &str| list.iter().position(|entry| entry.0 == name);
        let mut added = new.iter().filter(|(name, _)| find(old, name).is_none());
        let mut entries = Vec::new();
        for (index, item) in items.iter().enumerate() {
            let name = item.key.as_ref().and_then(Node::words).unwrap_or_default();
            let Some(was) = find(old, name).map(|at| &old[at].1) else { continue };
            if let Some(at) = find(new, name) {
                entries.push((Some(index), self.item(item, was, &new[at].1)));
            } else if let Some((name, value)) = added.next() {
                entries.push((
                    Some(index),
                    format!("{name:?}: {}", self.value(&item.value, was, value)),
                ));
            }
        }
        let beside = items.last().map_or(node.span.start, start);
        entries.extend(
            added.map(|(name, value)| (None, format!("{name:?}: {}", self.fresh(value, beside)))),
        );
        entries
    }

    fn in_comment(&self, at: usize) -> bool {
        self.comments
            .get(self.comments.partition_point(|span| span.end <= at))
            .is_some_and(|span| span.start <= at)
    }

    fn has_comment(&self, span: Span) -> bool {
        span.into_iter().any(|at| self.in_comment(at))
    }

    /// The first of some characters that stands outside the comments.
    fn find(&self, span: Span, wanted: &[u8]) -> Option<usize> {
        span.into_iter()
            .find(|&at| wanted.contains(&self.text.as_bytes()[at]) && !self.in_comment(at))
    }

    /// Where the gap from one item to the next is cut: at the end of the line that has the comma.
    fn cut(&self, gap: Span) -> usize {
        let after_comma = self.find(gap.clone(), b",").map_or(gap.start, |at| at + 1);
        self.find(after_comma..gap.end, b"\r\n").unwrap_or(after_comma)
    }

    /// The end of the opening bracket, and of a comment on its line.
    fn head(&self, node: &Node, items: &[Item]) -> usize {
        let open = self.find(node.span.clone(), b"([{").map_or(node.span.start, |at| at + 1);
        self.cut(open..items.first().map_or(node.span.end - 1, start))
    }

    fn before(&self, node: &Node, items: &[Item], index: usize) -> Span {
        let from = index
            .checked_sub(1)
            .map_or_else(|| self.head(node, items), |last| self.after(node, items, last).end);
        from..items.get(index).map_or(node.span.end - 1, start)
    }

    fn after(&self, node: &Node, items: &[Item], index: usize) -> Span {
        let end = items[index].value.span.end;
        end..self.cut(end..items.get(index + 1).map_or(node.span.end - 1, start))
    }

    fn group(&self, node: &Node, items: &[Item], entries: Vec<Entry>) -> String {
        let (before, after) =
            (|index| self.before(node, items, index), |index| self.after(node, items, index));
        let has_comma = |index| self.find(after(index), b",").is_some();
        let line_start = items.len().checked_sub(1).and_then(|last| {
            self.text[before(last)]
                .rsplit_once(['\n', '\r'])
                .map(|(_, line)| &line[..line.len() - line.trim_start().len()])
        });
        let head = node.span.start..self.head(node, items);
        let (mut text, mut last, count) = (self.text[head.clone()].to_owned(), head, entries.len());
        let mut add = |text: &mut String, lead: &str, then: Span| {
            // Nothing may follow a `//` on its line.
            let open = self
                .comments
                .iter()
                .any(|span| span.end == last.end && self.text[span.clone()].starts_with("//"));
            if open && !last.is_empty() && !lead.starts_with(['\n', '\r']) {
                text.push_str(self.newline);
            }
            text.push_str(lead);
            last = then;
        };
        for (place, (from, item)) in entries.into_iter().enumerate() {
            let lead = match (
                from.filter(|&from| from == place || self.has_comment(before(from))),
                line_start,
            ) {
                (Some(from), _) => self.text[before(from)].to_owned(),
                (None, Some(_))
                    if from.is_some_and(|from| self.text[before(from)].contains(['\n', '\r'])) =>
                {
                    self.text[before(from.unwrap_or(0))].to_owned()
                }
                (None, Some(indent)) => format!("{}{indent}", self.newline),
                (None, None) => if place == 0 { "" } else { " " }.to_owned(),
            };
            let rest = from.map_or(0..0, after);
            add(&mut text, &lead, rest.clone());
            let needs_comma =
                place + 1 < count || items.len().checked_sub(1).is_some_and(has_comma);
            text += &item;
            text += if needs_comma && !from.is_some_and(has_comma) { "," } else { "" };
            text +=
                if !needs_comma && &self.text[rest.clone()] == "," { "" } else { &self.text[rest] };
        }
        add(&mut text, &self.text[before(items.len()).start..node.span.end], 0..0);
        text
    }
}

fn start(item: &Item) -> usize {
    item.key.as_ref().unwrap_or(&item.value).span.start
}

/// For each new value, the old one that it most likely was: the most alike, and then the nearest.
fn pair_up(old: &[Value], new: &[Value]) -> Vec<Option<usize>> {
    let differences = |a: &Value, b: &Value| match (a, b) {
        (Value::Record(was, a), Value::Record(is, b)) => {
            (was == is).then(|| a.iter().zip(b).filter(|(a, b)| a != b).count())
        }
        _ => Some(usize::from(a != b)),
    };
    let all = (0..new.len()).flat_map(|to| (0..old.len()).map(move |from| (to, from)));
    let mut pairs: Vec<_> = all
        .filter_map(|(to, from)| {
            Some((differences(&old[from], &new[to])?, to.abs_diff(from), to, from))
        })
        .collect();
    pairs.sort_unstable();
    let (mut found, mut taken) = (vec![None; new.len()], vec![false; old.len()]);
    for (_, _, to, from) in pairs {
        if found[to].is_none() && !std::mem::replace(&mut taken[from], true) {
            found[to] = Some(from);
        }
    }
    found
}
