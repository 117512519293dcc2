"""A real run in the terms of the lesson: rows, trees and findings."""
