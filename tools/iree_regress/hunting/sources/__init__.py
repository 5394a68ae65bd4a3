"""Where cases come from, and what torch makes of them. All of it runs in the torch child."""
