// The example is itself a test.
import '../../examples/availability-test/shop.test';
