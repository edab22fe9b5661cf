"""What stays and what goes. Nothing here touches a file or a clock."""
