//! Which players are connected by games.

/// For each node, the nodes that its edges lead to.
pub(super) struct Graph(Vec<Vec<usize>>);

impl Graph {
    pub(super) fn new(nodes: usize, edges: impl Iterator<Item = (usize, usize)>) -> Self {
        let mut targets = vec![Vec::new(); nodes];
        for (from, to) in edges {
            targets[from].push(to);
        }
        Self(targets)
    }

    pub(super) fn reversed(&self) -> Self {
        let edges =
            self.0.iter().zip(0..).flat_map(|(to, from)| to.iter().map(move |&to| (to, from)));
        Self::new(self.0.len(), edges)
    }

    /// Whether each node can be reached from `start`.
    pub(super) fn reach(&self, start: usize) -> Vec<bool> {
        let mut seen = vec![false; self.0.len()];
        self.explore(start, &mut seen);
        seen
    }

    /// The strongly connected components by Kosaraju's algorithm, each in order and the largest first.
    pub(super) fn components(&self) -> Vec<Vec<usize>> {
        let mut seen = vec![false; self.0.len()];
        let order: Vec<_> = (0..self.0.len()).flat_map(|n| self.explore(n, &mut seen)).collect();
        let reversed = self.reversed();
        seen.fill(false);
        let found = order.into_iter().rev().map(|node| reversed.explore(node, &mut seen));
        let mut components: Vec<_> = found.filter(|nodes| !nodes.is_empty()).collect();
        for nodes in &mut components {
            nodes.sort_unstable();
        }
        components.sort_by_key(|nodes| (std::cmp::Reverse(nodes.len()), nodes[0]));
        components
    }

    /// Searches depth first, and returns the newly seen nodes in the order in which it left them.
    fn explore(&self, start: usize, seen: &mut [bool]) -> Vec<usize> {
        let (mut left, mut stack) = (Vec::new(), Vec::new());
        if !std::mem::replace(&mut seen[start], true) {
            stack.push((start, self.0[start].iter()));
        }
        while let Some((node, targets)) = stack.last_mut() {
            if let Some(&next) = targets.find(|&&next| !seen[next]) {
                seen[next] = true;
                stack.push((next, self.0[next].iter()));
            } else {
                left.push(*node);
                stack.pop();
            }
        }
        left
    }
}
