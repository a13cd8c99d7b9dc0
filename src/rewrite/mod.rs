//! Rewritten text, and the way back to the original's offsets.
