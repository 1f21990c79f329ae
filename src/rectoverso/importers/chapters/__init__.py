"""Draft cards from chapters: the rules, and the reader of MyST, Quarto, Markdown and notebooks."""
