"""What happens to a bundle after it is built: sealing, approving, publishing and cutting."""
