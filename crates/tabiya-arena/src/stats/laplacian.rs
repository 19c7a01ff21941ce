//! Solving the one kind of linear system that a rating fit meets: a sparse graph's Laplacian.
//!
//! The method is conjugate gradients. Alone it crawls on long chains of players and on clubs that few
//! games join, so it is preconditioned with a sparse approximation of the Cholesky factor.

use std::array::from_fn;
use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::ops::Range;

use rand::{Rng, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

/// Far more than any graph needs, so that rounding errors cannot keep a solve going for ever.
const MAX_ITERATIONS: usize = 200;

pub(super) struct Edge {
    pub(super) a: usize,
    pub(super) b: usize,
    pub(super) weight: f64,
}

/// One column of the factor.
struct Pivot {
    node: usize,
    /// The reciprocal of the node's total weight; zero for the last node, which is pinned at zero.
    scale: f64,
    /// Its neighbours, as a part of [`Laplacian::shares`].
    neighbours: Range<usize>,
}

/// The Laplacian of a connected graph with positive weights.
pub(super) struct Laplacian {
    pub(super) edges: Vec<Edge>,
    /// In the order of elimination.
    pivots: Vec<Pivot>,
    /// A pivot's neighbour, and its share of the pivot's total weight.
    shares: Vec<(usize, f64)>,
}

impl Laplacian {
    /// Eliminates the nodes, those with the fewest edges first. Exact elimination would join all of a
    /// node's neighbours to each other. A random tree among them has the same expected weights, and adds
    /// fewer edges than it removes.
    pub(super) fn new(nodes: usize, edges: Vec<Edge>) -> Self {
        let mut adjacent = vec![Vec::new(); nodes];
        for &Edge { a, b, weight } in &edges {
            adjacent[a].push((b, weight));
            adjacent[b].push((a, weight));
        }
        let mut degrees: Vec<_> = adjacent.iter().map(Vec::len).collect();
        let mut queue: BinaryHeap<_> = degrees.iter().copied().zip(0..).map(Reverse).collect();
        let mut is_eliminated = vec![false; nodes];
        let mut rng = Xoshiro256PlusPlus::seed_from_u64(0);
        let (mut pivots, mut shares) = (Vec::with_capacity(nodes), Vec::new());

        while let Some(Reverse((degree, node))) = queue.pop() {
            if is_eliminated[node] || degree != degrees[node] {
                continue;
            }
            is_eliminated[node] = true;
            let mut star = std::mem::take(&mut adjacent[node]);
            star.retain(|&(other, _)| !is_eliminated[other]);
            for &(other, _) in &star {
                degrees[other] -= 1;
            }
            merge_parallel_edges(&mut star);

            // Each neighbour is joined to a heavier one, chosen in proportion to weight.
            star.sort_by(|x, y| y.1.total_cmp(&x.1));
            let mut total = 0.0;
            let mut sums = Vec::with_capacity(star.len());
            for &(_, weight) in &star {
                total += weight;
                sums.push(total);
            }
            for (index, &(from, weight)) in star.iter().enumerate().skip(1) {
                let heavier = sums[index - 1];
                let roll = heavier * rng.random::<f64>();
                let to = star[sums[..index - 1].partition_point(|&sum| sum <= roll)].0;
                for (a, b) in [(from, to), (to, from)] {
                    adjacent[a].push((b, weight * heavier / total));
                    degrees[a] += 1;
                }
            }
            queue.extend(star.iter().map(|&(other, _)| Reverse((degrees[other], other))));

            let start = shares.len();
            shares.extend(star.iter().map(|&(other, weight)| (other, weight / total)));
            let scale = if star.is_empty() { 0.0 } else { total.recip() };
            pivots.push(Pivot { node, scale, neighbours: start..shares.len() });
        }
        Self { edges, pivots, shares }
    }

    /// Solves `N` systems at once, which the compiler vectorises. `targets` has a row for each node, and
    /// each of its columns sums to zero. Only the differences within a column of the result have a meaning.
    pub(super) fn solve<const N: usize>(
        &self,
        targets: Vec<[f64; N]>,
        tolerance: f64,
    ) -> Vec<[f64; N]> {
        let mut solution = vec![[0.0; N]; targets.len()];
        let mut residual = targets;
        let mut direction = self.precondition(&residual);
        let mut error = dot(&residual, &direction);
        let goal = error.map(|error| error * tolerance * tolerance);
        for _ in 0..MAX_ITERATIONS {
            let is_open: [bool; N] = from_fn(|i| error[i] > goal[i].max(0.0));
            if !is_open.contains(&true) {
                break;
            }
            let ratio = |above: [f64; N], below: [f64; N]| -> [f64; N] {
                from_fn(|i| if is_open[i] && below[i] > 0.0 { above[i] / below[i] } else { 0.0 })
            };
            let image = self.multiply(&direction);
            let step = ratio(error, dot(&direction, &image));
            add_scaled(&mut solution, step, &direction);
            add_scaled(&mut residual, step.map(|step| -step), &image);

            let mut next = self.precondition(&residual);
            let next_error = dot(&residual, &next);
            add_scaled(&mut next, ratio(next_error, error), &direction);
            (direction, error) = (next, next_error);
        }
        solution
    }

    fn multiply<const N: usize>(&self, vector: &[[f64; N]]) -> Vec<[f64; N]> {
        let mut product = vec![[0.0; N]; vector.len()];
        for &Edge { a, b, weight } in &self.edges {
            let mut difference = vector[a];
            add_row(&mut difference, -1.0, vector[b]);
            add_row(&mut product[a], weight, difference);
            add_row(&mut product[b], -weight, difference);
        }
        product
    }

    /// Forward and back substitution through the factor.
    fn precondition<const N: usize>(&self, vector: &[[f64; N]]) -> Vec<[f64; N]> {
        let mut values = vector.to_vec();
        for pivot in &self.pivots {
            let own = values[pivot.node];
            for &(other, share) in &self.shares[pivot.neighbours.clone()] {
                add_row(&mut values[other], share, own);
            }
        }
        for pivot in self.pivots.iter().rev() {
            let mut own = [0.0; N];
            add_row(&mut own, pivot.scale, values[pivot.node]);
            for &(other, share) in &self.shares[pivot.neighbours.clone()] {
                add_row(&mut own, share, values[other]);
            }
            values[pivot.node] = own;
        }
        values
    }
}

fn merge_parallel_edges(star: &mut Vec<(usize, f64)>) {
    star.sort_by_key(|&(other, _)| other);
    star.dedup_by(|later, first| {
        let is_parallel = later.0 == first.0;
        if is_parallel {
            first.1 += later.1;
        }
        is_parallel
    });
}

#[inline]
fn add_row<const N: usize>(sum: &mut [f64; N], factor: f64, row: [f64; N]) {
    for i in 0..N {
        sum[i] += factor * row[i];
    }
}

fn add_scaled<const N: usize>(sums: &mut [[f64; N]], factors: [f64; N], rows: &[[f64; N]]) {
    for (sum, row) in sums.iter_mut().zip(rows) {
        for i in 0..N {
            sum[i] += factors[i] * row[i];
        }
    }
}

fn dot<const N: usize>(left: &[[f64; N]], right: &[[f64; N]]) -> [f64; N] {
    let mut sums = [0.0; N];
    for (left, right) in left.iter().zip(right) {
        for i in 0..N {
            sums[i] += left[i] * right[i];
        }
    }
    sums
}
