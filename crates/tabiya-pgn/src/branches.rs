//! Rearranging the lines that branch from one position.

use std::mem;

use crate::{Line, Variation};

impl Line {
    /// Lets `edit` reorder or remove the lines that continue after `plies` moves. It gets them in
    /// the order of [`children`](Self::children), and the one that it leaves first goes on this line.
    pub(crate) fn edit_branches(&mut self, plies: usize, edit: impl FnOnce(&mut Vec<Variation>)) {
        let (mut branches, mut without_moves) = (Vec::new(), Vec::new());
        let mut pending = vec![Variation::new(self.split_off(plies))];
        while let Some(mut branch) = pending.pop() {
            match branch.line.plies.first_mut() {
                Some(first) => {
                    pending.extend(mem::take(&mut first.variations).into_iter().rev());
                    branches.push(branch);
                }
                None => without_moves.push(branch),
            }
        }
        edit(&mut branches);

        let mut branches = branches.into_iter();
        if let Some(main) = branches.next() {
            self.join(main);
            self.plies[plies].variations.extend(branches.chain(without_moves));
        } else {
            for words in without_moves {
                self.join(words);
            }
        }
    }

    /// Appends a variation that starts where this line ends. The comments before and after it have
    /// no place of their own here, so each joins that of the move before it.
    fn join(&mut self, variation: Variation) {
        self.comment_mut(self.plies.len()).push(&variation.line.intro);
        self.append(variation.line);
        self.comment_mut(self.plies.len()).push(&variation.afterword);
    }
}
