verify: [cargo test]
stubs: [cargo]
files:
  Cargo.toml: |
    [package]
    name = "sums"
    version = "0.1.0"

    [dependencies]
    itoa = "1.0.10"
  src/lib.rs: |
    pub fn add(a: i32, b: i32) -> i32 {
        a + b
    }

    #[cfg(test)]
    mod tests {
        use super::*;

        #[test]
        fn adds() {
            assert_eq!(add(1, 2), 3);
        }
    }
  tests/negatives.rs: |
    #[test]
    fn adds_negatives() {
        assert_eq!(sums::add(-1, -2), -3);
    }
