"""TeX to typed expressions. The reader consumes a whole side, or declines."""
