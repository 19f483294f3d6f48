"""What makes the method a tool."""
