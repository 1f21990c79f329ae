"""What a card asserts: each relation gets its role, and the assumptions that it stands under."""
