"""Apply variations to a user's scene. These change the open file, so only a worker process may use them."""
