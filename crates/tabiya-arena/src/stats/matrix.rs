//! Solving the one kind of linear system that a rating fit meets.

/// The Cholesky factor of a weighted graph's Laplacian.
///
/// Results fix only differences of ratings, so the Laplacian alone is singular. Adding a constant to
/// every entry pins the mean and leaves all differences as they are.
pub(super) struct Laplacian {
    /// The lower triangle, row by row.
    rows: Vec<Vec<f64>>,
}

impl Laplacian {
    /// Factors the Laplacian of a connected graph, given as `(node, node, weight)`.
    pub(super) fn factor(nodes: usize, edges: impl Iterator<Item = (usize, usize, f64)>) -> Self {
        let mut rows: Vec<_> = (1..=nodes).map(|len| vec![1.0 / nodes as f64; len]).collect();
        for (a, b, weight) in edges {
            rows[a][a] += weight;
            rows[b][b] += weight;
            rows[a.max(b)][a.min(b)] -= weight;
        }
        for i in 0..nodes {
            let (above, rest) = rows.split_at_mut(i);
            let row = &mut rest[0];
            substitute(above, row);
            // Rounding must not turn a tiny pivot into the root of a negative number.
            row[i] = (row[i] - dot(&row[..i], &row[..i])).max(1e-12).sqrt();
        }
        Self { rows }
    }

    /// The vector that the matrix maps to `target`.
    pub(super) fn solve(&self, mut target: Vec<f64>) -> Vec<f64> {
        substitute(&self.rows, &mut target);
        for (i, row) in self.rows.iter().enumerate().rev() {
            let value = target[i] / row[i];
            target[i] = value;
            for (earlier, factor) in target[..i].iter_mut().zip(row) {
                *earlier -= value * factor;
            }
        }
        target
    }
}

/// Forward substitution through the lower-triangular `rows`, in place.
fn substitute(rows: &[Vec<f64>], values: &mut [f64]) {
    for (i, row) in rows.iter().enumerate() {
        values[i] = (values[i] - dot(&row[..i], &values[..i])) / row[i];
    }
}

/// Keeps several sums, since the compiler may not reorder a single one to vectorise it.
fn dot(a: &[f64], b: &[f64]) -> f64 {
    let ((a, a_rest), (b, b_rest)) = (a.as_chunks::<8>(), b.as_chunks::<8>());
    let mut sums = [0.0; 8];
    for (a, b) in a.iter().zip(b) {
        sums = std::array::from_fn(|lane| sums[lane] + a[lane] * b[lane]);
    }
    a_rest.iter().zip(b_rest).map(|(x, y)| x * y).chain(sums).sum()
}
