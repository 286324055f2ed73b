//! Dispatcher, job pool, coroutines and queues.
