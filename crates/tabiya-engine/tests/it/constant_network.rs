//! A Stockfish network that gives every position the same score. The command's tests use it too.

use std::fs;
use std::path::Path;

/// Writes one that is 128 or 640 wide, and returns its path.
pub(crate) fn write(folder: &Path, width: usize, centipawns: i32) -> String {
    let input_hash = 0x7F23_4CB8 ^ (2 * width as u32);
    let stack_hash: u32 = if width == 128 { 0x6333_712A } else { 0x6333_76AA };
    let mut file =
        [0x7AF3_2F20, input_hash ^ stack_hash, 0, input_hash].map(u32::to_le_bytes).concat();
    file.extend(vec![0; 2 * width + 22_528 * (2 * width + 4 * 8)]);
    for _ in 0..8 {
        file.extend(stack_hash.to_le_bytes());
        file.extend(vec![0; 16 * (4 + width) + 32 * (4 + 32)]);
        file.extend((48 * centipawns).to_le_bytes());
        file.extend([0; 32]);
    }
    let path = folder.join(format!("constant {centipawns}.bin"));
    fs::write(&path, file).unwrap();
    path.display().to_string()
}
