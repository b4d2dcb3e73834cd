"""Models, their prices, and the forms that their schemas describe. No Qt."""
