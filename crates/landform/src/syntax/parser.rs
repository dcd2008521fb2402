//! The parser, which builds a tree from tokens.

use super::lexer::{Token, tokenize};
use super::{Form, Item, Node, Span, Tree};
use landform_core::base::Diagnostic;
use std::iter::Peekable;

/// Maximum nesting of brackets: far deeper than any recipe, and far too shallow to overflow the
/// stack.
const MAX_DEPTH: usize = 32;

/// Parses `text`. Errors that leave the rest readable are added to `errors`; any other is
/// returned.
pub(crate) fn parse(text: &str, errors: &mut Vec<Diagnostic>) -> Result<Tree, Diagnostic> {
    let (tokens, comments) = tokenize(text)?;
    if tokens.is_empty() {
        return Err(Diagnostic::at(
            0..0,
            "the recipe is empty; start with `World(version: 3, height: [Noise(size: 1000)])`",
        ));
    }
    let mut parser =
        Parser { tokens: tokens.into_iter().peekable(), end: text.trim_end().len(), errors };
    let root = parser.node(0)?;
    match parser.tokens.find(|(token, _)| !matches!(token, Token::Comma)) {
        None => Ok(Tree { root, comments }),
        Some((_, span)) => Err(Diagnostic::at(
            span,
            "this stands outside the recipe; put everything inside one `World( … )`, and check its brackets",
        )),
    }
}

struct Parser<'a> {
    tokens: Peekable<std::vec::IntoIter<(Token, Span)>>,
    end: usize,
    errors: &'a mut Vec<Diagnostic>,
}

impl Parser<'_> {
    fn node(&mut self, depth: usize) -> Result<Node, Diagnostic> {
        match self.tokens.next() {
            Some((Token::Open(bracket), span)) => self.group(None, bracket, span, depth),
            Some((Token::Atom(form), span)) => {
                let node = Node { span, form };
                let is_word = matches!(node.form, Form::Word(_));
                match self.tokens.next_if(|(token, _)| is_word && matches!(token, Token::Open(_))) {
                    Some((Token::Open(bracket), open)) => {
                        self.group(Some(node), bracket, open, depth)
                    }
                    _ => Ok(node),
                }
            }
            Some((_, span)) => Err(Diagnostic::at(span, "a value is missing before this")),
            None => {
                Err(Diagnostic::at(self.end..self.end, "the recipe ends where a value should be"))
            }
        }
    }

    fn group(
        &mut self,
        name: Option<Node>,
        bracket: char,
        open: Span,
        depth: usize,
    ) -> Result<Node, Diagnostic> {
        if depth >= MAX_DEPTH {
            return Err(Diagnostic::at(
                open,
                format!("brackets nest more than {MAX_DEPTH} deep here"),
            ));
        }
        let closer = match bracket {
            '(' => ')',
            '[' => ']',
            _ => '}',
        };
        let mut items: Vec<Item> = Vec::new();
        let mut separated = true;
        loop {
            match self.tokens.peek() {
                None => {
                    return Err(Diagnostic::at(
                        open,
                        format!("this `{bracket}` has no `{closer}` to close it"),
                    ));
                }
                Some((Token::Close(found), span)) if *found == closer => {
                    let span = name.as_ref().map_or(open.start, |name| name.span.start)..span.end;
                    self.tokens.next();
                    return Ok(Node {
                        span,
                        form: Form::Group { name: name.map(Box::new), items },
                    });
                }
                Some((Token::Close(found), _)) => {
                    let message = format!(
                        "this `{bracket}` needs a `{closer}`, but the next closing bracket is `{found}`"
                    );
                    return Err(Diagnostic::at(open, message));
                }
                Some((Token::Comma, _)) => {
                    self.tokens.next();
                    separated = true;
                }
                Some(_) => {
                    if let Some(last) = items.last().filter(|_| !separated) {
                        let end = last.value.span.end;
                        self.errors.push(Diagnostic::at(end..end, "a comma is missing here"));
                    }
                    items.push(self.item(depth + 1)?);
                    separated = false;
                }
            }
        }
    }

    fn item(&mut self, depth: usize) -> Result<Item, Diagnostic> {
        let first = self.node(depth)?;
        Ok(match self.tokens.next_if(|(token, _)| matches!(token, Token::Colon)) {
            Some(_) => Item { key: Some(first), value: self.node(depth)? },
            None => Item { key: None, value: first },
        })
    }
}
