//! Many lists in one array.

use std::ops::Index;

/// Lists of different lengths, end to end. They are numbered from 0.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Jagged<T> {
    items: Vec<T>,
    /// List i is `items[starts[i]..starts[i + 1]]`.
    starts: Vec<usize>,
}

impl<T> Jagged<T> {
    /// No lists.
    pub fn new() -> Self {
        Self {
            items: Vec::new(),
            starts: vec![0],
        }
    }

    /// Sorts items into `lists` lists. `each` gives every item with the number of its list, and is
    /// called twice: once to count and once to fill. A list is in the reverse of that order.
    #[inline]
    pub fn grouped(lists: usize, each: impl Fn(&mut Grouping<'_, T>)) -> Self
    where
        T: Clone + Default,
    {
        let mut starts = vec![0; lists + 1];
        each(&mut Grouping {
            starts: &mut starts,
            items: None,
        });
        (1..=lists).for_each(|list| starts[list] += starts[list - 1]);
        let mut items = vec![T::default(); starts[lists]];
        each(&mut Grouping {
            starts: &mut starts,
            items: Some(&mut items),
        });
        Self { items, starts }
    }

    /// Adds an item to the list that is being written.
    #[inline]
    pub fn push(&mut self, item: T) {
        self.items.push(item);
    }

    /// Ends the list that is being written, and gives its number.
    #[inline]
    pub fn end_list(&mut self) -> usize {
        self.starts.push(self.items.len());
        self.len() - 1
    }

    /// Adds a whole list, and gives its number.
    #[inline]
    pub fn push_list(&mut self, items: impl IntoIterator<Item = T>) -> usize {
        self.items.extend(items);
        self.end_list()
    }

    /// The number of lists that are ended.
    #[inline]
    pub fn len(&self) -> usize {
        self.starts.len() - 1
    }

    /// Whether there is no list.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// The items of all lists, in order.
    pub fn items(&self) -> &[T] {
        &self.items
    }

    /// The lists, in order.
    pub fn lists(&self) -> impl ExactSizeIterator<Item = &[T]> {
        (0..self.len()).map(|list| &self[list])
    }
}

impl<T> Default for Jagged<T> {
    fn default() -> Self {
        Self::new()
    }
}

impl<T> Index<usize> for Jagged<T> {
    type Output = [T];

    #[inline(always)]
    fn index(&self, list: usize) -> &[T] {
        &self.items[self.starts[list]..self.starts[list + 1]]
    }
}

/// Takes the items of [`Jagged::grouped`].
pub struct Grouping<'a, T> {
    starts: &'a mut [usize],
    items: Option<&'a mut [T]>,
}

impl<T> Grouping<'_, T> {
    /// Puts `item` in the list with this number.
    #[inline(always)]
    pub fn put(&mut self, list: usize, item: T) {
        match &mut self.items {
            None => self.starts[list] += 1,
            Some(items) => {
                self.starts[list] -= 1;
                items[self.starts[list]] = item;
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn grouping_and_pushing_give_the_same_lists() {
        let grouped = Jagged::grouped(3, |lists| {
            for (list, item) in [(2, 'c'), (0, 'b'), (0, 'a')] {
                lists.put(list, item);
            }
        });
        let mut pushed = Jagged::new();
        for list in ["ab", "", "c"] {
            pushed.push_list(list.chars());
        }
        assert_eq!(grouped, pushed);
        assert_eq!(grouped[0], ['a', 'b']);
    }
}
