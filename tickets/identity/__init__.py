"""Who is chatting: a visitor, or a customer for whom the shop's site or an emailed code has vouched."""
