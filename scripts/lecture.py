"""The whole lecture in one file, after TensorFlow's "Deep MNIST for Experts". Read this first."""

import sys

from lecture_setup import CHECKPOINT, FLAGS, keep_the_old_model

# isort: split
import numpy as np
import tensorflow.compat.v1 as tf

from mnist_cnn import input_data
from mnist_cnn.handwriting.prepare import load_digit

graph = tf.Graph()
with graph.as_default():  # 1. Describe the computation. Nothing is computed yet.
    x = tf.placeholder(tf.float32, [None, 784])  # None: any number of pictures
    y = tf.placeholder(tf.float32, [None, 10])  # one-hot labels
    keep_prob = tf.placeholder(tf.float32)
    image = tf.reshape(x, [-1, 28, 28, 1])

    w1 = tf.Variable(tf.truncated_normal([5, 5, 1, 32], stddev=0.1))
    b1 = tf.Variable(tf.constant(0.1, shape=[32]))
    conv1 = tf.nn.relu(tf.nn.conv2d(image, w1, strides=1, padding="SAME") + b1)  # [n, 28, 28, 32]
    pool1 = tf.nn.max_pool(conv1, ksize=2, strides=2, padding="SAME")  # [n, 14, 14, 32]

    w2 = tf.Variable(tf.truncated_normal([5, 5, 32, 64], stddev=0.1))
    b2 = tf.Variable(tf.constant(0.1, shape=[64]))
    conv2 = tf.nn.relu(tf.nn.conv2d(pool1, w2, strides=1, padding="SAME") + b2)  # [n, 14, 14, 64]
    pool2 = tf.nn.max_pool(conv2, ksize=2, strides=2, padding="SAME")  # [n, 7, 7, 64]

    w3 = tf.Variable(tf.truncated_normal([7 * 7 * 64, 1024], stddev=0.1))
    b3 = tf.Variable(tf.constant(0.1, shape=[1024]))
    hidden = tf.nn.relu(tf.matmul(tf.reshape(pool2, [-1, 7 * 7 * 64]), w3) + b3)  # [n, 1024]
    dropped = tf.nn.dropout(hidden, rate=1 - keep_prob)

    w4 = tf.Variable(tf.truncated_normal([1024, 10], stddev=0.1))
    b4 = tf.Variable(tf.constant(0.1, shape=[10]))
    logits = tf.matmul(dropped, w4) + b4  # [n, 10]: one score for each digit
    saver = tf.train.Saver()  # it saves every variable above

    loss = tf.reduce_mean(tf.nn.softmax_cross_entropy_with_logits_v2(labels=y, logits=logits))
    train_step = tf.train.AdamOptimizer(1e-4).minimize(loss)
    prediction = tf.argmax(logits, 1)
    accuracy = tf.reduce_mean(tf.cast(tf.equal(prediction, tf.argmax(y, 1)), tf.float32))

with tf.Session(graph=graph) as session:  # 2. Run it.
    mnist = input_data.read_data_sets("MNIST_data", one_hot=True)
    if FLAGS.restore:
        try:
            saver.restore(session, CHECKPOINT)
        except (ValueError, tf.errors.OpError):
            sys.exit("This network is not saved yet. Run this file once without --restore.")
    else:
        session.run(tf.global_variables_initializer())
        for step in range(FLAGS.steps):
            images, labels = mnist.train.next_batch(50)
            if step % 100 == 0:
                right = session.run(accuracy, feed_dict={x: images, y: labels, keep_prob: 1.0})
                print(f"step {step} of {FLAGS.steps}: {right:.0%} of this batch right", flush=True)
            session.run(train_step, feed_dict={x: images, y: labels, keep_prob: 0.5})
        keep_the_old_model()
        saver.save(session, CHECKPOINT, write_meta_graph=False, write_state=False)

    scores = []
    for _ in range(40):  # all 10,000 test digits at once would need 3 GB of memory
        images, labels = mnist.test.next_batch(250)
        scores.append(session.run(accuracy, feed_dict={x: images, y: labels, keep_prob: 1.0}))
    print(f"test accuracy: {np.mean(scores):.2%}")

    while True:  # 3. Edit the picture, type a letter, get a new answer.
        try:
            digit = load_digit("3.png")  # [784]
            print("3.png:", session.run(prediction, feed_dict={x: [digit], keep_prob: 1.0})[0])
        except ValueError as error:
            print(error)
        print("Edit 3.png, save it, then press Enter (q quits).", flush=True)
        if sys.stdin.readline().lower() in ("", "q\n"):
            break
