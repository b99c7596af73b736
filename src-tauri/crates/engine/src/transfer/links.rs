//! Putting rows that link to each other in order.

/// Rows by their index.
#[derive(Debug, PartialEq)]
pub struct Untangled {
    /// Each row after those that it links to, and otherwise in the order given.
    pub order: Vec<usize>,
    /// The links, from and to, without which there is no circle.
    pub cuts: Vec<(usize, usize)>,
}

#[derive(Clone, Copy)]
enum Visit {
    Not,
    Open,
    Done,
}

/// A depth-first walk with a stack of its own, since a chain may be as long as the file.
pub fn untangle<L: Iterator<Item = usize>>(rows: &[usize], links: impl Fn(usize) -> L) -> Untangled {
    let mut found = Untangled { order: Vec::with_capacity(rows.len()), cuts: Vec::new() };
    let (mut visits, mut path) = (vec![Visit::Not; rows.len()], Vec::new());
    for &start in rows {
        if let Visit::Not = visits[start] {
            visits[start] = Visit::Open;
            path.push((start, links(start)));
        }
        while let Some((from, rest)) = path.last_mut() {
            match rest.next().map(|to| (to, visits[to])) {
                Some((to, Visit::Not)) => {
                    visits[to] = Visit::Open;
                    path.push((to, links(to)));
                }
                Some((to, Visit::Open)) => found.cuts.push((*from, to)),
                Some((_, Visit::Done)) => {}
                None => {
                    visits[*from] = Visit::Done;
                    found.order.push(*from);
                    path.pop();
                }
            }
        }
    }
    found
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_circle_as_long_as_a_file_is_cut_once() {
        let rows = Vec::from_iter(0..200_000);
        let found = untangle(&rows, |row| std::iter::once((row + 1) % rows.len()));
        assert_eq!(found.cuts, [(199_999, 0)]);
        assert!(found.order.iter().eq(rows.iter().rev()));
    }
}
