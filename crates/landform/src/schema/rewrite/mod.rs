//! Changing a recipe's text as little as a change of its values needs.
//!
//! This file decides which items of a group stay, change or go, and `group` lays them out.

mod group;

use super::scalars::same_name;
use super::{Description, Kind, Value, stated};
use crate::syntax::{Form, Item, Node, parse};
use group::{Entry, Group, start};
use landform_core::base::Span;

/// Rewrites `text` to say `new`. `old` must be the value that `text` says now. With
/// `drops_defaults`, a parameter that changes to its default is removed.
pub(crate) fn rewrite(text: &str, old: &Value, new: &Value, drops_defaults: bool) -> String {
    let tree = parse(text, &mut Vec::new()).expect("the text was read before");
    let newline = ["\r\n", "\r"].into_iter().find(|&ending| text.contains(ending)).unwrap_or("\n");
    let writer = Writer { text, comments: &tree.comments, newline, drops_defaults };
    let span = &tree.root.span;
    [&text[..span.start], &writer.value(&tree.root, old, new), &text[span.end..]].concat()
}

/// Produces the new text of each node from the old text and its comments.
struct Writer<'a> {
    text: &'a str,
    comments: &'a [Span],
    newline: &'a str,
    drops_defaults: bool,
}

impl Writer<'_> {
    fn value(&self, node: &Node, old: &Value, new: &Value) -> String {
        if old == new {
            return self.text[node.span.clone()].to_owned();
        }
        let Form::Group { name, items } = &node.form else {
            return self.fresh(new, node.span.start);
        };
        let group = Group { writer: self, span: node.span.clone(), items };
        // Named values ignore the word before their brackets, even if it is `Some`.
        let is_some = name.as_ref().is_some_and(|name| name.words() == Some("Some"))
            && items.len() == 1
            && !matches!(old, Value::Named(_));
        let is_bare = name.is_none() && items.iter().all(|item| item.key.is_none());
        let entries = match (old, new) {
            _ if is_some && *new != Value::None => {
                vec![Entry::kept(0, self.item(&items[0], old, new))]
            }
            (Value::Record(was, old), Value::Record(is, new)) if was == is => {
                self.record(&group, is, old, new)
            }
            (Value::List(old), Value::List(new)) | (Value::Tuple(old), Value::Tuple(new))
                if is_bare =>
            {
                self.list(&group, old, new)
            }
            (Value::Named(old), Value::Named(new)) => self.named(&group, old, new),
            (Value::List(old), Value::List(new)) if !new.is_empty() && old.len() == 1 => {
                return self.bracketed(node, old, new);
            }
            _ => return self.fresh(new, node.span.start),
        };
        group.text_with(entries)
    }

    fn list(&self, group: &Group<'_>, old: &[Value], new: &[Value]) -> Vec<Entry> {
        let entry = |(from, new): (Option<usize>, _)| match from {
            Some(at) => Entry::kept(at, self.item(&group.items[at], &old[at], new)),
            None => Entry::added(self.fresh(new, group.span.start)),
        };
        pair_up(old, new).into_iter().zip(new).map(entry).collect()
    }

    /// A list whose one item was written without brackets.
    fn bracketed(&self, node: &Node, old: &[Value], new: &[Value]) -> String {
        let text = |(from, new): (Option<_>, _)| match from {
            Some(_) => self.value(node, &old[0], new),
            None => self.fresh(new, node.span.start),
        };
        let items: Vec<_> = pair_up(old, new).into_iter().zip(new).map(text).collect();
        format!("[{}]", items.join(", "))
    }

    /// Prints a value from scratch, indented like the line at byte offset `at`.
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
        group: &Group<'_>,
        description: &Description,
        old: &[Value],
        new: &[Value],
    ) -> Vec<Entry> {
        let params: Vec<_> = description.params().collect();
        let mut entries = Vec::new();
        let mut is_written = vec![false; params.len()];
        for (index, item) in group.items.iter().enumerate() {
            let Some(at) = params.iter().position(|param| same_name(key(item), param.name)) else {
                continue;
            };
            is_written[at] = true;
            let is_changed = old[at] != new[at];
            // A parameter that is turned off is removed, unless a comment would be lost with it.
            let is_default = params[at].default().as_ref() == Some(&new[at]);
            let is_off = new[at] == Value::None
                || is_default && (self.drops_defaults || new[at] == Value::Flag(false));
            if is_changed && is_off && !group.has_comment_around(index) {
                continue;
            }
            let is_scalar = !matches!(item.value.form, Form::Group { .. });
            let value = if is_scalar && is_changed {
                shortest(&params[at].kind, &new[at])
            } else {
                &new[at]
            };
            entries.push(Entry::kept(index, self.item(item, &old[at], value)));
        }
        let wanted = stated(description, new);
        for (at, param) in params.iter().enumerate() {
            if !is_written[at]
                && old[at] != new[at]
                && wanted.iter().any(|(name, _)| *name == param.name)
            {
                let value = self.fresh(shortest(&param.kind, &new[at]), group.last_start());
                // The version says how to read all the rest.
                let place = if param.name == "version" { 0 } else { entries.len() };
                entries.insert(place, Entry::added(format!("{}: {value}", param.name)));
            }
        }
        entries
    }

    /// Rewrites named values, keeping their written order. A name that is gone is treated as
    /// renamed, if there is a new one.
    fn named(
        &self,
        group: &Group<'_>,
        old: &[(String, Value)],
        new: &[(String, Value)],
    ) -> Vec<Entry> {
        let find =
            |list: &'_ [(String, Value)], name: &str| list.iter().position(|entry| entry.0 == name);
        let mut added = new.iter().filter(|(name, _)| find(old, name).is_none());
        let mut entries = Vec::new();
        for (index, item) in group.items.iter().enumerate() {
            let Some(was) = find(old, key(item)).map(|at| &old[at].1) else { continue };
            if let Some(at) = find(new, key(item)) {
                entries.push(Entry::kept(index, self.item(item, was, &new[at].1)));
            } else if let Some((name, value)) = added.next() {
                let value = self.value(&item.value, was, value);
                entries.push(Entry::kept(index, format!("{name:?}: {value}")));
            }
        }
        for (name, value) in added {
            entries
                .push(Entry::added(format!("{name:?}: {}", self.fresh(value, group.last_start()))));
        }
        entries
    }
}

fn key(item: &Item) -> &str {
    item.key.as_ref().and_then(Node::words).unwrap_or_default()
}

/// Shortens a per-axis pair of equal numbers to one number.
fn shortest<'a>(kind: &Kind, value: &'a Value) -> &'a Value {
    match (kind, value) {
        (Kind::PerAxis(_) | Kind::Optional(Kind::PerAxis(_)), Value::Tuple(pair))
            if pair[0] == pair[1] =>
        {
            &pair[0]
        }
        _ => value,
    }
}

/// For each new value, the old one that it most likely was: the most alike, and then the nearest.
pub fn pair_up(old: &[Value], new: &[Value]) -> Vec<Option<usize>> {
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
    let mut found = vec![None; new.len()];
    let mut taken = vec![false; old.len()];
    for (_, _, to, from) in pairs {
        if found[to].is_none() && !std::mem::replace(&mut taken[from], true) {
            found[to] = Some(from);
        }
    }
    found
}
