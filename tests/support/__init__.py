"""What tests share: actors that speak HTTP, valid forms, and a conference to put them in."""
